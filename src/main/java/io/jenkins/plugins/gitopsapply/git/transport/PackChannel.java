package io.jenkins.plugins.gitopsapply.git.transport;

import io.jenkins.plugins.gitopsapply.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;

/**
 * Carries Git's pack protocol to a host. JGit's own transports are not used: they read the machine's Git and SSH
 * settings, know neither the run's deadline nor its proxy, and open every tree for a push.
 */
sealed interface PackChannel permits HttpPackChannel, SshPackChannel {
    String FETCH = "git-upload-pack";
    String PUSH = "git-receive-pack";
    Duration FIRST_RESPONSE_TIMEOUT = Duration.ofSeconds(10);

    /** How long an unused exchange or connection stays open. */
    Duration IDLE_TIMEOUT = Duration.ofSeconds(3);

    Exchange open(String service) throws IOException;

    boolean hasAnswered();

    /** The requests to one service and its responses. */
    interface Exchange extends AutoCloseable {
        /** What the host says first. */
        InputStream advertisement();

        /**
         * @param patience how long to wait for a response over HTTP
         * @param tooLarge is thrown for a response beyond {@link InputLimit#FETCH}
         */
        InputStream request(byte[] body, Duration patience, Supplier<Failure> tooLarge) throws IOException;

        /** Whether the host keeps no state between requests. */
        boolean stateless();

        /** What the host wrote to standard error before it closed the connection. */
        List<String> errorOutput();

        @Override
        void close();
    }
}
