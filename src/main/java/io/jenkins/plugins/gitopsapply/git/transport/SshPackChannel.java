package io.jenkins.plugins.gitopsapply.git.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.git.HostTrust;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.KeyPair;
import java.security.PublicKey;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import org.apache.sshd.client.channel.ChannelExec;
import org.apache.sshd.client.channel.ClientChannelEvent;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.signature.BuiltinSignatures;
import org.eclipse.jgit.util.QuotedString;

/** Git over SSH, with one connection for each exchange. */
final class SshPackChannel implements PackChannel {
    private static final Duration ERROR_OUTPUT_TIMEOUT = Duration.ofSeconds(2);

    private final GitUrl url;
    private final KeyPair key;
    private final List<PublicKey> hostKeys;
    private final List<BuiltinSignatures> algorithms;
    private final Deadline deadline;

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
    public Exchange open(String service) throws IOException {
        String path = url.sshPath();
        var connection = new SshConnection(url, algorithms, hostKeys);
        try {
            ChannelExec channel =
                    connection.login(key, deadline).createExecChannel(service + " " + QuotedString.BOURNE.quote(path));
            var errors = new ByteArrayOutputStream();
            channel.setErr(errors);
            channel.setEnv("GIT_PROTOCOL", "version=2");
            channel.open().verify();
            return new Command(connection, channel, errors);
        } catch (IOException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    private record Command(SshConnection connection, ChannelExec channel, ByteArrayOutputStream errors)
            implements Exchange {
        @Override
        public InputStream input() {
            return channel.getInvertedOut();
        }

        @Override
        public OutputStream output() {
            return channel.getInvertedIn();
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
            connection.close();
        }
    }
}
