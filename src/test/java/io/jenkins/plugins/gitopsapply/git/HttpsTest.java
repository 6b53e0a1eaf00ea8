package io.jenkins.plugins.gitopsapply.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jenkins.plugins.gitopsapply.git.transport.KnownHosts;
import io.jenkins.plugins.gitopsapply.lab.GiteaRepository;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.SshRepository;
import io.jenkins.plugins.gitopsapply.lab.TestProxy;
import io.jenkins.plugins.gitopsapply.net.HttpProxy;
import io.jenkins.plugins.gitopsapply.net.Threads;
import java.io.IOException;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import okhttp3.mockwebserver.Dispatcher;
import okhttp3.mockwebserver.MockResponse;
import okhttp3.mockwebserver.MockWebServer;
import okhttp3.mockwebserver.RecordedRequest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("concurrent")
class HttpsTest {
    @Test
    void pushesWithAPasswordATokenAndABearerThroughAProxy() throws IOException {
        var repository = new GiteaRepository();
        var password = new GitCredential.Password(GiteaRepository.USER, Lab.setting("GITEA_PASSWORD"));

        Clients.write(Clients.of(repository.url(), password), "a", "1");
        Clients.write(
                Clients.of(
                        repository.url().replace(".git", "/"),
                        new GitCredential.Password("git", GiteaRepository.token())),
                "b",
                "2");
        try (var proxy = new TestProxy("gate", "sesame")) {
            var through = new HttpProxy("127.0.0.1", proxy.port(), "gate", "sesame", List.of());
            Clients.write(
                    Clients.of(new GitRemote(
                            repository.url(),
                            new GitCredential.Bearer(GiteaRepository.token()),
                            Clients.trust("", false),
                            through)),
                    "c",
                    "3");
            assertThat(proxy.tunnels()).isPositive();
        }

        assertThat(repository.git("ls-tree", "--name-only", "main").lines()).containsExactly("a", "b", "c");
    }

    @Test
    void saysWhyTheHostRefusesAccess() {
        var repository = new GiteaRepository();
        var reader = new GitCredential.Password("git", GiteaRepository.newToken("read:repository"));
        var noAuthority = new HostTrust(null, false, "", false, List.of());

        assertThatThrownBy(() -> Clients.write(Clients.of(repository.url(), reader), "a", "1"))
                .hasMessageContaining("denied write access");
        assertThatThrownBy(() -> Clients.write(
                        Clients.of(repository.url(), new GitCredential.Password("ops@example.com", "wrong")), "a", "1"))
                .hasMessageContainingAll("refused the login", "x-bitbucket-api-token-auth");
        assertThatThrownBy(() -> Clients.write(Clients.of(repository.url().replace(".git", "x.git"), reader), "a", "1"))
                .hasMessageContaining("does not exist");
        assertThatThrownBy(() ->
                        Clients.write(Clients.of(new GitRemote(repository.url(), reader, noAuthority, null)), "a", "1"))
                .hasMessageContaining("is not trusted");
        assertThatThrownBy(() -> Clients.of(new GitRemote("http://127.0.0.1:1/r", reader, noAuthority, null)))
                .hasMessageContaining("allowInsecureHttp");
    }

    @ParameterizedTest
    @CsvSource({
        "403, denied read access",
        "200, does not answer as a Git repository",
        "302, redirects to http://127.0.0.1:1/info/refs"
    })
    void neverTakesARefusalForAnEmptyRepository(int status, String message) throws IOException {
        try (var host = new MockWebServer()) {
            host.enqueue(
                    new MockResponse().setResponseCode(status).setHeader("Location", "http://127.0.0.1:1/info/refs"));
            host.start(InetAddress.getLoopbackAddress(), 0);

            assertThatThrownBy(() -> Clients.of("http://127.0.0.1:" + host.getPort() + "/r", null)
                            .fetch("main"))
                    .hasMessageContaining(message);
            assertThat(host.getRequestCount()).isEqualTo(1);
        }
    }

    @Test
    void twentyWritersOfOneFileAllLandAndEachKnowsItsCommit() {
        var repository = new GiteaRepository();
        var login = new GitCredential.Password("git", GiteaRepository.token());
        Clients.write(Clients.of(repository.url(), login), "list", "start");

        Map<String, CompletableFuture<PushResult>> writers = IntStream.range(0, 20)
                .mapToObj(i -> "writer" + i)
                .collect(Collectors.toMap(
                        name -> name,
                        name -> CompletableFuture.supplyAsync(
                                () -> append(Clients.of(repository.url(), login), name), Threads.workers())));

        writers.forEach((name, result) -> assertThat(repository.git(
                        "log", "-1", "--format=%s", result.join().ownCommit().orElseThrow()))
                .isEqualTo(name));
        assertThat(repository.git("show", "main:list").lines()).hasSize(21).containsAll(writers.keySet());
    }

    @Test
    void tellsAProtectedBranchFromAMissingPermission() {
        var repository = new GiteaRepository();
        GitClient git = Clients.of(repository.url(), new GitCredential.Password("git", GiteaRepository.token()));
        Clients.write(git, "a", "1");
        repository.api("POST", "branch_protections", "{rule_name: main}");
        GitCredential.SshKey reader = Clients.key(SshRepository.newKey("-t ed25519 -N ''"), "");
        repository.addDeployKey(reader.publicKey(), true);
        var overSsh = new GitRemote(repository.sshUrl(), reader, Clients.trust("", true), null);
        GitClient readOnly =
                Clients.of(overSsh.pinned(KnownHosts.resolve(overSsh, "", Clients.deadline(), line -> {})));

        assertThatThrownBy(() -> Clients.write(git, "a", "2"))
                .hasMessageContainingAll("because the branch is protected", Clients.REMEDY);
        assertThat(readOnly.fetch("main").read("a")).hasValue("1".getBytes(UTF_8));
        assertThatThrownBy(() -> Clients.write(readOnly, "a", "2"))
                .hasMessageContaining("permission")
                .hasMessageNotContaining(Clients.REMEDY);
    }

    private static PushResult append(GitClient git, String line) {
        return git.push(
                git.fetch("main"),
                head -> CommitContent.ofTexts(
                        Map.of("list", new String(head.read("list").orElseThrow(), UTF_8) + "\n" + line), line),
                Clients.AUTHOR,
                Clients.REMEDY);
    }

    /** Real git behind a host that has only the first protocol, redirects as GitLab does, and fails the first push. */
    @ParameterizedTest(name = "accepted: {0}, then another writer: {1}")
    @CsvSource({"true, false", "true, true", "false, false", "false, true"})
    void makesOneCommitAndKnowsItWhenAPushGetsNoAnswer(boolean accepted, boolean otherWriter) throws IOException {
        var repository = new SshRepository();
        repository.commit("main", Map.of("first", "1"));
        repository.commit("main", Map.of("list", "start"));
        var failed = new AtomicBoolean();
        try (var host = new MockWebServer()) {
            host.setDispatcher(new Dispatcher() {
                @Override
                public MockResponse dispatch(RecordedRequest request) {
                    String path = requireNonNull(request.getPath());
                    if (!path.startsWith("/r.git/")) {
                        return new MockResponse()
                                .setResponseCode(301)
                                .setHeader("Location", path.replace("/r/", "/r.git/"));
                    }
                    if (!path.endsWith("/git-receive-pack") || failed.getAndSet(true)) {
                        return GitHttpHost.serve(repository, 0, request);
                    }
                    if (accepted) {
                        GitHttpHost.serve(repository, 0, request);
                    }
                    if (otherWriter) {
                        repository.commit("main", Map.of("list", "replaced"));
                    }
                    return new MockResponse().setResponseCode(502);
                }
            });
            host.start(InetAddress.getLoopbackAddress(), 0);

            PushResult result = append(Clients.of("http://127.0.0.1:" + host.getPort() + "/r", null), "own");

            assertThat(repository.git("rev-list", "--grep=^own$", "main").lines())
                    .containsExactly(result.ownCommit().orElseThrow());
            assertThat(result.head()).isEqualTo(repository.head());
        }
    }
}
