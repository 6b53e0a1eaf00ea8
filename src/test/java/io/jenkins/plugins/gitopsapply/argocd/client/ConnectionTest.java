package io.jenkins.plugins.gitopsapply.argocd.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.lab.TestProxy;
import io.jenkins.plugins.gitopsapply.net.Endpoint;
import io.jenkins.plugins.gitopsapply.net.HttpProxy;
import io.jenkins.plugins.gitopsapply.net.Tls;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import okhttp3.mockwebserver.MockResponse;
import okhttp3.mockwebserver.MockWebServer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("concurrent")
class ConnectionTest {
    private static ArgoCdLogin password() {
        return new ArgoCdLogin.PasswordLogin("admin", Lab.setting("PASSWORD"));
    }

    private static void createsAProjectThrough(ArgoCdConnection connection) {
        String name = Lab.unique("through");
        RunResult result = ManifestRun.given(Manifests.project(name, "description: here"))
                .through(connection)
                .apply();
        result.succeeded();
        assertThat(Json.text(Cluster.project(name), "/spec/description")).isEqualTo("here");
        assertThat(result.everything()).doesNotContain(connection.secrets());
    }

    /** First contact has 15 seconds of its own, so a run with that deadline must end before it times out. */
    private static String diagnosis(ArgoCdConnection connection) {
        String failure = ManifestRun.given(Manifests.project("unreached", ""))
                .through(connection)
                .within(15)
                .apply()
                .failure();
        assertThat(failure).doesNotContain("Timed out").hasLineCount(2);
        return failure;
    }

    @Test
    void createsAProjectThroughNginxWithATokenOrAPassword() {
        createsAProjectThrough(ManifestRun.connection(ManifestRun.token()));
        createsAProjectThrough(ManifestRun.connection(password()));
    }

    @Test
    void theIngressReallyCannotPassGrpc() {
        Program.run(
                Map.of(),
                "",
                List.of(
                        "argocd",
                        "version",
                        "--server",
                        Lab.setting("INGRESS").replace("https://", ""),
                        "--insecure",
                        "--auth-token",
                        ManifestRun.token().secret()));
        assertThat(Lab.read("ingress.log")).containsPattern("/version.VersionService/Version HTTP/2.0\" [45]0\\d");
    }

    @Test
    void usesPlainHttpOrSkipsTheCertificateCheckWhenAskedTo() {
        createsAProjectThrough(ManifestRun.connection(Lab.setting("ARGOCD"), ManifestRun.token()));
        createsAProjectThrough(new ArgoCdConnection(
                new Endpoint(Lab.setting("INGRESS"), new Tls(null, true, null, null), Map.of(), null),
                ManifestRun.token(),
                false));
    }

    @Test
    void passesAGatewayWithARootPathAClientCertificateAndAHeader() {
        var identity = new Tls(Lab.certificate(), false, Lab.certificate(), Lab.read("tls.key"));
        String url = Lab.setting("GUARDED_INGRESS");
        Map<String, String> header = Map.of("X-Gate", "open-sesame");
        createsAProjectThrough(
                new ArgoCdConnection(new Endpoint(url + "/", identity, header, null), ManifestRun.token(), false));
        assertThat(diagnosis(ManifestRun.connection(url, ManifestRun.token())))
                .contains("requires a client certificate");
        assertThat(diagnosis(
                        new ArgoCdConnection(new Endpoint(url, identity, Map.of(), null), ManifestRun.token(), false)))
                .contains("gateway", "HTTP 403");
        assertThat(diagnosis(new ArgoCdConnection(
                        new Endpoint(url.replace("/cd", ""), identity, header, null), ManifestRun.token(), false)))
                .contains("root path");
    }

    @Test
    void goesThroughAProxyThatWantsALogin() throws IOException {
        try (var proxy = new TestProxy("squid", "calamari")) {
            var tls = new Tls(Lab.certificate(), false, null, null);
            var correct = new HttpProxy("127.0.0.1", proxy.port(), "squid", "calamari", List.of());
            var wrong = new HttpProxy("127.0.0.1", proxy.port(), "squid", "octopus", List.of());
            createsAProjectThrough(new ArgoCdConnection(
                    new Endpoint(Lab.setting("INGRESS"), tls, Map.of(), correct), ManifestRun.token(), false));
            assertThat(proxy.tunnels()).isPositive();
            assertThat(diagnosis(new ArgoCdConnection(
                            new Endpoint(Lab.setting("INGRESS"), tls, Map.of(), wrong), ManifestRun.token(), false)))
                    .contains("login to the proxy");
            var bypassed = new HttpProxy("127.0.0.1", proxy.port(), "squid", "octopus", List.of("local.*"));
            createsAProjectThrough(new ArgoCdConnection(
                    new Endpoint(Lab.setting("INGRESS"), tls, Map.of(), bypassed), ManifestRun.token(), false));
        }
    }

    @Test
    void diagnosesAServerThatAcceptsAndNeverAnswers() throws IOException {
        try (var silent = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
            ArgoCdConnection connection =
                    ManifestRun.connection("https://127.0.0.1:" + silent.getLocalPort(), ManifestRun.token());
            assertThat(diagnosis(connection)).startsWith("No answer to GET https://127.0.0.1:");
            assertThat(ManifestRun.given(Manifests.project("unreached", ""))
                            .through(connection)
                            .within(1)
                            .apply()
                            .failure())
                    .startsWith("Timed out after 1s: no answer to GET");
        }
    }

    @Test
    void diagnosesARefusedPort() {
        assertThat(diagnosis(ManifestRun.connection("127.0.0.1:1", ManifestRun.token())))
                .startsWith("The connection to 127.0.0.1:1 was refused.");
    }

    @Test
    void diagnosesAWrongAuthority(@TempDir Path folder) {
        String other = Program.run(
                        "",
                        "openssl",
                        "req",
                        "-x509",
                        "-newkey",
                        "ec",
                        "-pkeyopt",
                        "ec_paramgen_curve:P-256",
                        "-nodes",
                        "-subj",
                        "/CN=other",
                        "-keyout",
                        folder.resolve("key").toString())
                .succeeded();
        var endpoint = new Endpoint(Lab.setting("INGRESS"), new Tls(other, false, null, null), Map.of(), null);
        assertThat(diagnosis(new ArgoCdConnection(endpoint, ManifestRun.token(), false)))
                .contains("is not trusted", "CA that signed it");
    }

    @Test
    void diagnosesASignInPageAndAWrongRootPath() {
        assertThat(diagnosis(ManifestRun.connection(Lab.setting("SSO_INGRESS"), ManifestRun.token())))
                .contains("sign-in (SSO) page", "/oauth2/sign_in");
        assertThat(diagnosis(ManifestRun.connection(Lab.setting("SSO_INGRESS") + "/oauth2", ManifestRun.token())))
                .contains("sign-in (SSO) page", "HTTP 200");
        assertThat(diagnosis(ManifestRun.connection(Lab.setting("INGRESS") + "/argo", ManifestRun.token())))
                .contains("no Argo CD API at", "root path");
    }

    @Test
    void diagnosesTheWrongScheme() throws IOException {
        assertThat(diagnosis(
                        ManifestRun.connection(Lab.setting("INGRESS").replace("https", "http"), ManifestRun.token())))
                .contains("is a TLS port", "Use https://");
        assertThat(diagnosis(
                        ManifestRun.connection(Lab.setting("ARGOCD").replace("http", "https"), ManifestRun.token())))
                .contains("plain HTTP");
    }

    @Test
    void refusesABadTokenAndTriesABadPasswordOnce() throws IOException {
        assertThat(diagnosis(ManifestRun.connection(new ArgoCdLogin.TokenLogin("not-a-token"))))
                .contains("does not accept the token");
        try (var relay = new FaultyRelay()) {
            assertThat(diagnosis(ManifestRun.connection(
                            relay.url(), new ArgoCdLogin.PasswordLogin(Lab.unique("nobody"), "wrong"))))
                    .contains("refused the login");
            assertThat(relay.requests()).containsOnlyOnce("POST /api/v1/session");
        }
    }

    @Test
    void keepsTheSessionsOfTwoServersApart() throws IOException {
        try (var other = new MockWebServer()) {
            other.start(InetAddress.getLoopbackAddress(), 0);
            Stream.of("{\"Version\":\"v3\"}", "{\"token\":\"the-other-session\"}", "{\"loggedIn\":true}", "{}")
                    .forEach(body -> other.enqueue(new MockResponse().setBody(body)));
            createsAProjectThrough(ManifestRun.connection(password()));
            try (var log = new RunLog(line -> {})) {
                var context = RunContext.starting(RunOptions.of(RunAction.PLAN, Duration.ofMinutes(1)), log);
                new ArgoCdClient(ManifestRun.connection("http://127.0.0.1:" + other.getPort(), password()), context)
                        .readServerInfo();
            }
            assertThat(other.getRequestCount()).as("it logged in there too").isEqualTo(4);
            createsAProjectThrough(ManifestRun.connection(password()));
        }
    }

    @Test
    void readsBeforeRepeatingAWriteThatGotNoAnswer() throws IOException {
        var workload = new Workload();
        try (var relay = new FaultyRelay()) {
            relay.dropAnswerTo("POST /api/v1/applications");
            relay.dropAnswerTo("POST /api/v1/applications/" + workload.name() + "/sync");
            relay.answer("GET /api/v1/settings", 502);
            ManifestRun.given(workload.manifest())
                    .deploying()
                    .through(ManifestRun.connection(relay.url(), ManifestRun.token()))
                    .apply()
                    .succeeded();
            assertThat(relay.requests())
                    .containsOnlyOnce(
                            "POST /api/v1/applications", "POST /api/v1/applications/" + workload.name() + "/sync");
            assertThat(workload.liveValue()).isEqualTo("1");
        }
    }

    @Test
    void logsInAgainWhenTheSessionHasExpired() throws IOException {
        try (var relay = new FaultyRelay()) {
            relay.answer("POST /api/v1/projects", 401);
            createsAProjectThrough(ManifestRun.connection(relay.url(), password()));
            assertThat(relay.requests())
                    .filteredOn("POST /api/v1/session"::equals)
                    .hasSize(2);
        }
    }

    @Test
    void observesManyApplicationsWithOneList() throws IOException {
        String[] applications = Stream.generate(() -> Manifests.application(Lab.unique("many"), "", "", ""))
                .limit(8)
                .toArray(String[]::new);
        ManifestRun.given(applications).unvalidated().apply().succeeded();
        try (var relay = new FaultyRelay()) {
            assertThat(ManifestRun.given(applications)
                            .through(ManifestRun.connection(relay.url(), ManifestRun.token()))
                            .apply()
                            .succeeded()
                            .changed())
                    .isFalse();
            assertThat(relay.requests())
                    .filteredOn(request -> request.contains("application"))
                    .containsExactly("GET /api/v1/applications");
        }
        ManifestRun.given(applications).destroy().succeeded();
    }
}
