package io.jenkins.plugins.gitopsapply.git.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.git.HostTrust;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Threads;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.KeyPair;
import java.security.PublicKey;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.sshd.client.channel.ChannelExec;
import org.apache.sshd.client.channel.ClientChannelEvent;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.SshException;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.signature.BuiltinSignatures;
import org.eclipse.jgit.util.QuotedString;
import org.jspecify.annotations.Nullable;

/** Git over SSH, with one connection for all exchanges, which closes when it has been idle for a while. */
final class SshPackChannel implements PackChannel {
    private static final Duration ERROR_OUTPUT_TIMEOUT = Duration.ofSeconds(2);

    private final GitUrl url;
    private final KeyPair key;
    private final List<PublicKey> hostKeys;
    private final List<BuiltinSignatures> algorithms;
    private final Deadline deadline;
    private volatile @Nullable SharedSession current;
    private volatile boolean answered;

    SshPackChannel(GitUrl url, GitCredential.SshKey credential, HostTrust trust, Deadline deadline) {
        this.url = url;
        this.key = SshKeys.load(credential);
        this.hostKeys = KnownHosts.keys(url, trust.knownHosts());
        this.deadline = deadline;
        // Asking for a type that is not pinned would make the real host fail verification.
        List<String> types = hostKeys.stream().map(KeyUtils::getKeyType).toList();
        this.algorithms =
                SshConnection.algorithms(trust, each -> types.contains(KeyUtils.getCanonicalKeyType(each.getName())));
        if (algorithms.isEmpty()) {
            throw SshConnection.noCommonAlgorithm(url);
        }
    }

    @Override
    public boolean hasAnswered() {
        return answered;
    }

    @Override
    public Exchange open(String service) throws IOException {
        SharedSession shared = current;
        if (shared != null && shared.acquire()) {
            try {
                return start(shared, service);
            } catch (SshException e) {
                // The host has closed the connection, or allows it only one command.
                deadline.check("no SSH channel to " + url.knownAs());
            }
        }
        return start(connect(), service);
    }

    private SharedSession connect() {
        var connection = new SshConnection(url, algorithms, hostKeys);
        try {
            var shared = new SharedSession(connection, connection.login(key, deadline));
            current = shared;
            answered = true;
            return shared;
        } catch (RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    private Exchange start(SharedSession shared, String service) throws IOException {
        try {
            ChannelExec channel =
                    shared.session.createExecChannel(service + " " + QuotedString.BOURNE.quote(url.sshPath()));
            var errors = new ByteArrayOutputStream();
            channel.setErr(errors);
            channel.setEnv("GIT_PROTOCOL", "version=2");
            channel.open().verify(FIRST_RESPONSE_TIMEOUT);
            return new Command(shared, channel, errors);
        } catch (IllegalStateException e) {
            shared.release();
            throw new SshException("the connection is closed", e);
        } catch (IOException | RuntimeException e) {
            shared.release();
            throw e;
        }
    }

    /** A connection, and how many exchanges use it. */
    private static final class SharedSession {
        private final SshConnection connection;
        private final ClientSession session;
        private int users = 1;
        private boolean closed;
        private @Nullable Future<?> idleTimer;

        SharedSession(SshConnection connection, ClientSession session) {
            this.connection = connection;
            this.session = session;
        }

        synchronized boolean acquire() {
            if (closed || !session.isOpen()) {
                return false;
            }
            users++;
            return true;
        }

        synchronized void release() {
            users--;
            if (idleTimer != null) {
                idleTimer.cancel(false);
            }
            idleTimer = Threads.timer().schedule(this::closeIfIdle, IDLE_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
        }

        private synchronized void closeIfIdle() {
            if (users == 0 && !closed) {
                closed = true;
                Threads.workers().execute(connection::close);
            }
        }
    }

    private record Command(SharedSession shared, ChannelExec channel, ByteArrayOutputStream errors)
            implements Exchange {
        @Override
        public InputStream advertisement() {
            return channel.getInvertedOut();
        }

        /** The size is checked by whoever reads the response, since it is not buffered here. */
        @Override
        public InputStream request(byte[] body, Duration patience, Supplier<Failure> tooLarge) throws IOException {
            channel.getInvertedIn().write(body);
            channel.getInvertedIn().flush();
            return channel.getInvertedOut();
        }

        @Override
        public boolean stateless() {
            return false;
        }

        @Override
        public List<String> errorOutput() {
            channel.waitFor(EnumSet.of(ClientChannelEvent.CLOSED), ERROR_OUTPUT_TIMEOUT);
            return errors.toString(UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank())
                    .toList();
        }

        @Override
        public void close() {
            channel.close(false);
            shared.release();
        }
    }
}
