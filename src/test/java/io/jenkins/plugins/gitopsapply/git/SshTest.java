package io.jenkins.plugins.gitopsapply.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.transport.KnownHosts;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.lab.SshRepository;
import io.jenkins.plugins.gitopsapply.net.RequestLog;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("concurrent")
class SshTest {
    private final SshRepository repository = new SshRepository();

    private GitRemote remote(String knownHosts, boolean firstUse) {
        return new GitRemote(
                repository.url(), Clients.key(SshRepository.key(), ""), Clients.trust(knownHosts, firstUse), null);
    }

    private static String name(String setting) {
        return "[127.0.0.1]:" + URI.create(Lab.setting(setting)).getPort();
    }

    private static String linesFor(String setting) {
        return SshRepository.knownHosts()
                .lines()
                .filter(line -> line.startsWith(name(setting)))
                .collect(joining("\n"));
    }

    /** The server takes no SHA-1 signature, so RSA keys must sign with SHA-2. */
    @ParameterizedTest
    @CsvSource({
        "-t rsa -b 2048, ''",
        "-t rsa -b 2048 -m PEM, sesame",
        "-t ecdsa -b 384, ''",
        "-t ecdsa -m PKCS8, sesame",
        "-t ed25519 -a 2, sesame"
    })
    void pushesWithEachKindOfKeyAsWindowsSavesIt(String options, String passphrase) {
        String key = "\uFEFF"
                + SshRepository.newKey(options + " -N '" + passphrase + "'")
                        .replace("\n", "\r\n")
                        .strip();

        String revision = Clients.write(Clients.of(repository.url(), Clients.key(key, passphrase)), "a", "a");

        assertThat(repository.head()).isEqualTo(revision);
    }

    @Test
    void learnsEveryKeyOnFirstUseAndSaysWhich() {
        var log = new ArrayList<String>();

        String lines = KnownHosts.resolve(remote("", true), "", Clients.deadline(), log::add);

        assertThat(lines).isEqualTo(linesFor("SSH")).hasLineCount(3);
        String fingerprint = Program.run("", "ssh-keygen", "-lf", Lab.setting("DIR") + "/openssh/host-ed25519.pub")
                .succeeded()
                .split(" ", -1)[1];
        assertThat(log).hasSize(3).contains("Trusting " + name("SSH") + " on first use: ssh-ed25519 " + fingerprint);
    }

    @Test
    void keepsOnlyThisHostsKeysFromAHashedFile(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("known_hosts"), "# all hosts\n" + SshRepository.knownHosts());
        Program.run("", "ssh-keygen", "-Hf", file.toString()).succeeded();
        String revoked = linesFor("SSH").lines().findFirst().orElseThrow();

        String lines = KnownHosts.resolve(
                remote(Files.readString(file) + "\uFEFF@revoked " + revoked + "\nnonsense\n", false),
                "",
                Clients.deadline(),
                line -> {});

        assertThat(revoked + "\n" + lines).isEqualTo(linesFor("SSH"));
    }

    @ParameterizedTest
    @CsvSource({"RSA_SSH, ssh-rsa", "SSH, ssh-rsa", "SSH, ecdsa-"})
    void connectsWithOnePinnedKeyOfAnyType(String server, String type) {
        String line = linesFor(server)
                .lines()
                .filter(each -> each.contains(" " + type))
                .collect(joining());
        var remote = new GitRemote(
                Lab.setting(server) + repository.folder(),
                Clients.key(SshRepository.key(), ""),
                Clients.trust(line, false),
                null);

        assertThat(Clients.write(Clients.of(remote), "a", "a")).isEqualTo(repository.head());
    }

    @Test
    void usesOnlyTheGivenHostKeyAlgorithms() {
        BiFunction<String, String, GitRemote> only = (server, algorithm) -> new GitRemote(
                Lab.setting(server) + repository.folder(),
                Clients.key(SshRepository.key(), ""),
                new HostTrust(null, false, "", true, List.of(algorithm)),
                null);
        Function<GitRemote, String> resolve = remote -> KnownHosts.resolve(remote, "", Clients.deadline(), line -> {});

        assertThat(resolve.apply(only.apply("SSH", "rsa-sha2-512")))
                .hasLineCount(1)
                .contains(" ssh-rsa ");
        assertThatThrownBy(() -> resolve.apply(only.apply("RSA_SSH", "ssh-ed25519")))
                .hasMessageContaining("check `hostKeyAlgorithms`");
        assertThatThrownBy(() -> resolve.apply(only.apply("SSH", "rsa-sha2-511")))
                .hasMessageContaining("Did you mean \"rsa-sha2-512\"?");
    }

    @Test
    void refusesAnUnknownOrChangedHostKey() {
        String other = name("SSH") + " " + Lab.read("openssh/deploy.pub");

        assertThatThrownBy(() -> KnownHosts.resolve(remote("", false), "", Clients.deadline(), line -> {}))
                .hasMessageContainingAll("No host key is known for " + name("SSH"), "trustOnFirstUse");
        GitRemote remembering =
                remote("", true).pinned(KnownHosts.resolve(remote("", true), other, Clients.deadline(), line -> {}));
        assertThatThrownBy(() -> Clients.write(Clients.of(remembering), "a", "a"))
                .hasMessageContainingAll("SHA256:", "not the trusted one");
    }

    @Test
    void saysWhatIsWrongWithTheKeyOrThePath() {
        String locked = SshRepository.newKey("-t ed25519 -a 2 -N sesame");

        assertThatThrownBy(() -> Clients.of(repository.url(), Clients.key(locked, "wrong")))
                .hasMessageContaining("with that passphrase");
        assertThatThrownBy(() -> Clients.of(repository.url(), Clients.key(locked, "")))
                .hasMessageContaining("without a passphrase");
        assertThatThrownBy(() -> Clients.of(repository.url(), Clients.key(Lab.read("openssh/deploy.pub"), "")))
                .hasMessageContaining("not the .pub file");
        assertThatThrownBy(() -> Clients.of(repository.url(), Clients.key(Lab.read("openssh/host-ecdsa"), ""))
                        .fetch("main"))
                .hasMessageContainingAll("refused the SSH key", "\"deploy\"");
        assertThatThrownBy(() -> Clients.of(repository.url() + "x", Clients.key(SshRepository.key(), ""))
                        .fetch("main"))
                .hasMessageContaining("does not appear to be a git repository");
    }

    @Test
    void keepsOneConnectionForAClientsExchanges() throws IOException {
        repository.preReceiveHook("echo $SSH_CONNECTION >>connections");
        GitClient git = Clients.of(repository);

        Clients.write(git, "a", "1");
        Clients.write(git, "a", "2");

        List<String> connections = Files.readAllLines(repository.folder().resolve("connections"));
        assertThat(connections).hasSize(2).containsOnly(connections.get(0)).doesNotContain("");
    }

    @Test
    void logsOneLineForEachRequest() {
        var lines = new CopyOnWriteArrayList<String>();
        var handler = new StreamHandler() {
            @Override
            public synchronized void publish(LogRecord record) {
                lines.add(record.getMessage().replaceFirst("\\(\\d+ ms\\)$", "(TIME)"));
            }
        };
        Logger logger = Logger.getLogger(RequestLog.class.getName());
        logger.setLevel(Level.FINE);
        logger.addHandler(handler);
        try {
            Clients.write(Clients.of(repository), "a", "a");
            assertThatThrownBy(() -> Clients.of(repository.url(), Clients.key(Lab.read("openssh/host-ecdsa"), ""))
                            .fetch("main"))
                    .isInstanceOf(Failure.class);
        } finally {
            logger.removeHandler(handler);
        }

        assertThat(lines)
                .filteredOn(line -> line.contains(repository.url()))
                .containsExactly(
                        "git-upload-pack " + repository.url() + ": completed (TIME)",
                        "git-receive-pack " + repository.url() + ": completed (TIME)",
                        "git-receive-pack " + repository.url() + ": completed (TIME)",
                        "git-upload-pack " + repository.url() + ": access-denied (TIME)");
    }

    @Test
    void givesUpOnAStalledHandshakeAndClosesTheConnection() throws IOException {
        try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String host = "[127.0.0.1]:" + silent.getLocalPort();
            var remote = new GitRemote(
                    "ssh://127.0.0.1:" + silent.getLocalPort() + "/r",
                    Clients.key(SshRepository.key(), ""),
                    Clients.trust(host + " " + Lab.read("openssh/deploy.pub"), false),
                    null);

            assertThatThrownBy(() -> Clients.of(remote).fetch("main"))
                    .hasMessageContaining("No SSH handshake with " + host + " within 10s");
            try (Socket client = silent.accept()) {
                assertThat(new String(client.getInputStream().readAllBytes(), UTF_8))
                        .startsWith("SSH-2.0-");
            }
        }
    }
}
