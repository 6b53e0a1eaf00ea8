package io.jenkins.plugins.gitopsapply.argocd;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.Client;
import io.jenkins.plugins.gitopsapply.argocd.client.Connection;
import io.jenkins.plugins.gitopsapply.argocd.client.Login;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.lab.Result;
import io.jenkins.plugins.gitopsapply.lab.TestProxy;
import io.jenkins.plugins.gitopsapply.net.Endpoint;
import io.jenkins.plugins.gitopsapply.net.HttpProxy;
import io.jenkins.plugins.gitopsapply.net.Tls;
import io.jenkins.plugins.gitopsapply.report.Action;
import io.jenkins.plugins.gitopsapply.run.Context;
import io.jenkins.plugins.gitopsapply.run.Log;
import io.jenkins.plugins.gitopsapply.run.Options;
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
    private static Login password() {
        return new Login.Password("admin", Lab.setting("PASSWORD"));
    }

    private static void createsAProjectThrough(Connection connection) {
        String name = Lab.unique("through");
        Result result = Argo.given(Manifests.project(name, "description: here"))
                .through(connection)
                .apply();
        result.succeeded();
        assertThat(Json.text(Cluster.project(name), "/spec/description")).isEqualTo("here");
        assertThat(result.everything()).doesNotContain(connection.secrets());
    }

    /** First contact has 15 seconds of its own, so a run with that deadline must end before it times out. */
    private static String diagnosis(Connection connection) {
        String failure = Argo.given(Manifests.project("unreached", ""))
                .through(connection)
                .within(15)
                .apply()
                .failure();
        assertThat(failure).doesNotContain("Timed out").hasLineCount(2);
        return failure;
    }

    @Test
    void createsAProjectThroughNginxWithATokenOrAPassword() {
        createsAProjectThrough(Argo.connection(Argo.token()));
        createsAProjectThrough(Argo.connection(password()));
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
                        Argo.token().secret()));
        assertThat(Lab.read("ingress.log")).containsPattern("/version.VersionService/Version HTTP/2.0\" [45]0\\d");
    }

    @Test
    void usesPlainHttpOrSkipsTheCertificateCheckWhenAskedTo() {
        createsAProjectThrough(Argo.connection(Lab.setting("ARGOCD"), Argo.token()));
        createsAProjectThrough(new Connection(
                new Endpoint(Lab.setting("INGRESS"), new Tls(null, true, null, null), Map.of(), null),
                Argo.token(),
                false));
    }

    @Test
    void passesAGatewayWithARootPathAClientCertificateAndAHeader() {
        var identity = new Tls(Lab.certificate(), false, Lab.certificate(), Lab.read("tls.key"));
        String url = Lab.setting("GUARDED_INGRESS");
        Map<String, String> header = Map.of("X-Gate", "open-sesame");
        createsAProjectThrough(new Connection(new Endpoint(url + "/", identity, header, null), Argo.token(), false));
        assertThat(diagnosis(Argo.connection(url, Argo.token()))).contains("wants a client certificate");
        assertThat(diagnosis(new Connection(new Endpoint(url, identity, Map.of(), null), Argo.token(), false)))
                .contains("gateway", "HTTP 403");
        assertThat(diagnosis(new Connection(
                        new Endpoint(url.replace("/cd", ""), identity, header, null), Argo.token(), false)))
                .contains("root path");
    }

    @Test
    void goesThroughAProxyThatWantsALogin() throws IOException {
        try (var proxy = new TestProxy("squid", "calamari")) {
            var tls = new Tls(Lab.certificate(), false, null, null);
            var right = new HttpProxy("127.0.0.1", proxy.port(), "squid", "calamari", List.of());
            var wrong = new HttpProxy("127.0.0.1", proxy.port(), "squid", "octopus", List.of());
            createsAProjectThrough(
                    new Connection(new Endpoint(Lab.setting("INGRESS"), tls, Map.of(), right), Argo.token(), false));
            assertThat(proxy.tunnels()).isPositive();
            assertThat(diagnosis(new Connection(
                            new Endpoint(Lab.setting("INGRESS"), tls, Map.of(), wrong), Argo.token(), false)))
                    .contains("login to the proxy");
            var bypassed = new HttpProxy("127.0.0.1", proxy.port(), "squid", "octopus", List.of("local.*"));
            createsAProjectThrough(
                    new Connection(new Endpoint(Lab.setting("INGRESS"), tls, Map.of(), bypassed), Argo.token(), false));
        }
    }

    @Test
    void diagnosesAServerThatAcceptsAndNeverAnswers() throws IOException {
        try (var silent = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
            Connection connection = Argo.connection("https://127.0.0.1:" + silent.getLocalPort(), Argo.token());
            assertThat(diagnosis(connection)).startsWith("No answer to GET https://127.0.0.1:");
            assertThat(Argo.given(Manifests.project("unreached", ""))
                            .through(connection)
                            .within(1)
                            .apply()
                            .failure())
                    .startsWith("Timed out after 1s: no answer to GET");
        }
    }

    @Test
    void diagnosesARefusedPort() {
        assertThat(diagnosis(Argo.connection("127.0.0.1:1", Argo.token())))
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
        assertThat(diagnosis(new Connection(endpoint, Argo.token(), false)))
                .contains("is not trusted", "CA that signed it");
    }

    @Test
    void diagnosesASignInPageAndAWrongRootPath() {
        assertThat(diagnosis(Argo.connection(Lab.setting("SSO_INGRESS"), Argo.token())))
                .contains("sign-in (SSO) page", "/oauth2/sign_in");
        assertThat(diagnosis(Argo.connection(Lab.setting("SSO_INGRESS") + "/oauth2", Argo.token())))
                .contains("sign-in (SSO) page", "HTTP 200");
        assertThat(diagnosis(Argo.connection(Lab.setting("INGRESS") + "/argo", Argo.token())))
                .contains("no Argo CD API at", "root path");
    }

    @Test
    void diagnosesTheWrongScheme() throws IOException {
        assertThat(diagnosis(Argo.connection(Lab.setting("INGRESS").replace("https", "http"), Argo.token())))
                .contains("is a TLS port", "Use https://");
        assertThat(diagnosis(Argo.connection(Lab.setting("ARGOCD").replace("http", "https"), Argo.token())))
                .contains("plain HTTP");
    }

    @Test
    void refusesABadTokenAndTriesABadPasswordOnce() throws IOException {
        assertThat(diagnosis(Argo.connection(new Login.Token("not-a-token")))).contains("does not accept the token");
        try (var relay = new FaultyRelay()) {
            assertThat(diagnosis(Argo.connection(relay.url(), new Login.Password(Lab.unique("nobody"), "wrong"))))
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
            createsAProjectThrough(Argo.connection(password()));
            try (var log = new Log(line -> {})) {
                var context = Context.starting(Options.of(Action.PLAN, Duration.ofMinutes(1)), log);
                new Client(Argo.connection("http://127.0.0.1:" + other.getPort(), password()), context).greet();
            }
            assertThat(other.getRequestCount()).as("it logged in there too").isEqualTo(4);
            createsAProjectThrough(Argo.connection(password()));
        }
    }

    @Test
    void readsBeforeRepeatingAWriteThatGotNoAnswer() throws IOException {
        var workload = new Workload();
        try (var relay = new FaultyRelay()) {
            relay.dropAnswerTo("POST /api/v1/applications");
            relay.dropAnswerTo("POST /api/v1/applications/" + workload.name() + "/sync");
            relay.answer("GET /api/v1/settings", 502);
            Argo.given(workload.manifest())
                    .deploying()
                    .through(Argo.connection(relay.url(), Argo.token()))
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
            createsAProjectThrough(Argo.connection(relay.url(), password()));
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
        Argo.given(applications).unvalidated().apply().succeeded();
        try (var relay = new FaultyRelay()) {
            assertThat(Argo.given(applications)
                            .through(Argo.connection(relay.url(), Argo.token()))
                            .apply()
                            .succeeded()
                            .changed())
                    .isFalse();
            assertThat(relay.requests())
                    .filteredOn(request -> request.contains("application"))
                    .containsExactly("GET /api/v1/applications");
        }
        Argo.given(applications).destroy().succeeded();
    }
}
