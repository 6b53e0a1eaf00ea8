package io.jenkins.plugins.gitopsapply.git.transport;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNull;

import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.git.HostTrust;
import io.jenkins.plugins.gitopsapply.manifest.NameSuggestions;
import io.jenkins.plugins.gitopsapply.net.ConnectionDiagnosis;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Durations;
import io.jenkins.plugins.gitopsapply.net.RequestLog;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.security.KeyPair;
import java.security.PublicKey;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.sshd.client.ClientBuilder;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.auth.pubkey.UserAuthPublicKeyFactory;
import org.apache.sshd.client.config.hosts.HostConfigEntryResolver;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.SshConstants;
import org.apache.sshd.common.SshException;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.io.nio2.Nio2ServiceFactoryFactory;
import org.apache.sshd.common.keyprovider.KeyIdentityProvider;
import org.apache.sshd.common.session.Session;
import org.apache.sshd.common.session.SessionListener;
import org.apache.sshd.common.signature.BuiltinSignatures;
import org.apache.sshd.core.CoreModuleProperties;

/** One SSH connection. It reads no configuration, key file or agent of this machine. */
final class SshConnection implements AutoCloseable {
    private static final List<BuiltinSignatures> SIGNATURES = List.of(
            BuiltinSignatures.ed25519,
            BuiltinSignatures.nistp256,
            BuiltinSignatures.nistp384,
            BuiltinSignatures.nistp521,
            BuiltinSignatures.rsaSHA512,
            BuiltinSignatures.rsaSHA256);

    private final GitUrl url;
    private final SshClient client;
    private final Queue<Session> sessions = new ConcurrentLinkedQueue<>();
    private final AtomicReference<PublicKey> receivedHostKey = new AtomicReference<>();

    SshConnection(GitUrl url, List<BuiltinSignatures> hostAlgorithms, List<PublicKey> trusted) {
        this.url = url;
        this.client = ClientBuilder.builder()
                .hostConfigEntryResolver(HostConfigEntryResolver.EMPTY)
                .signatureFactories(List.copyOf(hostAlgorithms))
                .serverKeyVerifier((session, address, key) -> {
                    receivedHostKey.set(key);
                    return trusted.stream().anyMatch(each -> KeyUtils.compareKeys(each, key));
                })
                .build();
        // MINA would put NTRU first, whose keys take ten times as long to make as ML-KEM's.
        client.setKeyExchangeFactories(client.getKeyExchangeFactories().stream()
                .sorted(Comparator.comparing(exchange -> !exchange.getName().startsWith("mlkem")))
                .toList());
        // Jenkins' plugin for MINA brings another, which MINA would choose.
        client.setIoServiceFactoryFactory(new Nio2ServiceFactoryFactory());
        client.setUserAuthFactories(List.of(new UserAuthPublicKeyFactory(List.copyOf(SIGNATURES))));
        CoreModuleProperties.NIO_WORKERS.set(client, 1);
        CoreModuleProperties.TCP_NODELAY.set(client, true);
        client.addSessionListener(new SessionListener() {
            @Override
            public void sessionCreated(Session created) {
                sessions.add(created);
            }
        });
        SshClients.start(client);
    }

    /** Runs one exchange with the host, and logs it. An SSH URL has no password. */
    static <T> T logged(String command, GitUrl url, Supplier<T> exchange) {
        var log = new RequestLog(() -> command + " " + url);
        try {
            T result = exchange.get();
            log.ended("completed");
            return result;
        } catch (RuntimeException e) {
            log.ended(Explanation.of(e).code().word());
            throw e;
        }
    }

    /** The host key algorithms that are both allowed and wanted. */
    static List<BuiltinSignatures> algorithms(HostTrust trust, Predicate<BuiltinSignatures> wanted) {
        List<String> names = SIGNATURES.stream().map(BuiltinSignatures::getName).toList();
        for (String name : trust.hostKeyAlgorithms()) {
            if (!names.contains(name)) {
                throw Failure.invalid(
                        argument("hostKeyAlgorithms") + " has \"" + name + "\", which is not a supported algorithm.",
                        NameSuggestions.suggest(name, names));
            }
        }
        return SIGNATURES.stream()
                .filter(each -> trust.hostKeyAlgorithms().isEmpty()
                        || trust.hostKeyAlgorithms().contains(each.getName()))
                .filter(wanted)
                .toList();
    }

    /** The key that the host sends for these algorithms, if it has one. No login is tried. */
    static Optional<PublicKey> hostKey(GitUrl url, List<BuiltinSignatures> algorithms, Deadline deadline) {
        try (var connection = new SshConnection(url, algorithms, List.of())) {
            try {
                connection.handshake(KeyIdentityProvider.EMPTY_KEYS_PROVIDER, deadline);
            } catch (IOException e) {
                if (connection.receivedHostKey.get() == null
                        && !hasCode(e, SshConstants.SSH2_DISCONNECT_KEY_EXCHANGE_FAILED)) {
                    throw connection.diagnose(e).causedBy(e);
                }
            }
            return Optional.ofNullable(connection.receivedHostKey.get());
        }
    }

    ClientSession login(KeyPair key, Deadline deadline) {
        try {
            return handshake(KeyIdentityProvider.wrapKeyPairs(key), deadline);
        } catch (IOException e) {
            if (hasCode(e, SshConstants.SSH2_DISCONNECT_NO_MORE_AUTH_METHODS_AVAILABLE)) {
                throw new Failure(
                                ErrorCode.ACCESS_DENIED,
                                url.knownAs() + " refused the SSH key " + SshKeys.fingerprint(key.getPublic())
                                        + " for the user \"" + url.user() + "\".",
                                "Check the user in the URL, and add the public key to the repository with write access.")
                        .causedBy(e);
            }
            throw diagnose(e).causedBy(e);
        }
    }

    private ClientSession handshake(KeyIdentityProvider keys, Deadline deadline) throws IOException {
        client.setKeyIdentityProvider(keys);
        try {
            return deadline.call("no SSH handshake with " + url.knownAs(), PackChannel.FIRST_RESPONSE_TIMEOUT, () -> {
                InetAddress host = InetAddress.getByName(url.bareHost());
                ClientSession session = client.connect(url.user(), new InetSocketAddress(host, url.sshPort()))
                        .verify()
                        .getSession();
                session.auth().verify();
                return session;
            });
        } catch (TimeoutException e) {
            throw new TransientFailure(
                            "No SSH handshake with " + url.knownAs() + " within "
                                    + Durations.format(PackChannel.FIRST_RESPONSE_TIMEOUT) + ".",
                            "Check that the port is the Git host's SSH port, and that no firewall blocks the connection.")
                    .causedBy(e);
        }
    }

    private Failure diagnose(IOException e) {
        if (hasCode(e, SshConstants.SSH2_DISCONNECT_HOST_KEY_NOT_VERIFIABLE)) {
            return new Failure(
                    url.knownAs() + " sent the host key " + SshKeys.fingerprint(requireNonNull(receivedHostKey.get()))
                            + ", which is not the trusted one.",
                    "If the host's keys really changed, put the new ones in " + argument("knownHosts")
                            + ". No credential was sent.");
        }
        if (hasCode(e, SshConstants.SSH2_DISCONNECT_KEY_EXCHANGE_FAILED)) {
            return noCommonAlgorithm(url);
        }
        Throwable root = ConnectionDiagnosis.causes(e).reduce(e, (outer, inner) -> inner);
        return new TransientFailure(
                root instanceof UnknownHostException
                        ? "DNS has no address for " + url.host() + "."
                        : "The SSH connection to " + url.knownAs() + " failed: " + root.getMessage(),
                "Check the host and port, and that the server is running.");
    }

    static Failure noCommonAlgorithm(GitUrl url) {
        return new Failure(
                url.knownAs() + " has no host key of a trusted type, or only outdated algorithms.",
                "Put all of its keys in " + argument("knownHosts") + ", and check " + argument("hostKeyAlgorithms")
                        + ".");
    }

    private static boolean hasCode(IOException e, int code) {
        return ConnectionDiagnosis.causes(e)
                .anyMatch(cause -> cause instanceof SshException ssh && ssh.getDisconnectCode() == code);
    }

    @Override
    public void close() {
        sessions.forEach(session -> session.close(true));
        SshClients.stopSoon(client);
    }
}
