package io.jenkins.plugins.gitopsapply.git.transport;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;

/**
 * Carries Git's pack protocol to a host. JGit's own transports are not used: they read the machine's Git and SSH
 * settings, and know neither our deadline nor our proxy.
 */
sealed interface PackChannel permits HttpPackChannel, SshPackChannel {
    String FETCH = "git-upload-pack";
    String PUSH = "git-receive-pack";
    Duration FIRST_ANSWER = Duration.ofSeconds(10);

    Exchange open(String service) throws IOException;

    /** A conversation with one service, beginning with its advertisement. */
    interface Exchange extends AutoCloseable {
        InputStream input();

        OutputStream output();

        /** Whether the host forgets each request once it has answered. */
        boolean stateless();

        /** What the host said outside the protocol before it gave up. */
        List<String> complaints();

        @Override
        void close();
    }
}
