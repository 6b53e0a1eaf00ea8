package io.jenkins.plugins.gitopsapply.git.transport;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;

/**
 * Carries Git's pack protocol to a host. JGit's own transports are not used: they read the machine's Git and SSH
 * settings, and know neither the run's deadline nor its proxy.
 */
sealed interface PackChannel permits HttpPackChannel, SshPackChannel {
    String FETCH = "git-upload-pack";
    String PUSH = "git-receive-pack";
    Duration FIRST_RESPONSE_TIMEOUT = Duration.ofSeconds(10);

    Exchange open(String service) throws IOException;

    /** The requests to one service and its responses, beginning with its advertisement. */
    interface Exchange extends AutoCloseable {
        InputStream input();

        OutputStream output();

        /** Whether the host keeps no state between requests. */
        boolean stateless();

        /** What the host wrote to standard error before it closed the connection. */
        List<String> errorOutput();

        @Override
        void close();
    }
}
