package io.jenkins.plugins.gitopsapply.kube;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsExchange;
import com.sun.net.httpserver.HttpsServer;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Tls;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SNIServerName;
import okhttp3.mockwebserver.MockResponse;
import okhttp3.mockwebserver.MockWebServer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("concurrent")
class KubeconfigTest {
    @TempDir
    Path folder;

    private final Secrets secrets = new Secrets();

    private static String base64(String text) {
        return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
    }

    private static String kubeconfig(String cluster, String user) {
        return """
                current-context: lab
                contexts: [{name: lab, context: {cluster: lab, user: me, namespace: shop}}]
                clusters: [{name: lab, cluster: {server: '%s', certificate-authority-data: %s, %s}}]
                users: [{name: me, user: {%s}}]
                """.formatted(Lab.setting("KUBERNETES"), base64(Lab.certificate()), cluster, user);
    }

    private LocalAccess machine() {
        return new LocalAccess(folder.toString(), Map.of("PATH", folder + ":/usr/bin:/bin", "FROM_BUILD", "yes"));
    }

    private Kubernetes client(ClusterAccess access) {
        return new Kubernetes(access, Deadline.after(Duration.ofMinutes(2)), secrets);
    }

    private Kubeconfig onAgent(String user) {
        return new Kubeconfig(List.of(InputText.of("kubeconfig", kubeconfig("", user))), null, machine(), null);
    }

    private String whoAmI(ClusterAccess access) {
        ApiResource reviews = ApiResource.of("authentication.k8s.io/v1", "selfsubjectreviews");
        return Json.text(client(access).create(reviews, Json.object()), "/status/userInfo/username");
    }

    private void plugin(String script) throws IOException {
        Path file = Files.writeString(folder.resolve("plugin.sh"), script);
        // A file that this JVM wrote may still be open in a process that another test is starting.
        Program.run("", "install", "-m", "755", file.toString(), folder + "/plugin")
                .succeeded();
    }

    @ParameterizedTest
    @ValueSource(strings = {"genrsa -traditional 2048", "genpkey -algorithm RSA", "ecparam -genkey -name prime256v1"})
    void logsInWithAClientCertificate(String generate) throws IOException {
        Program.run("", "bash", "-ec", """
                cd "$0"; openssl %s >me.key
                openssl req -x509 -key me.key -subj /CN=deployer -CA "$1/tls.crt" -CAkey "$1/tls.key" -out me.crt
                """.formatted(generate), folder.toString(), Lab.setting("DIR"))
                .succeeded();
        String key = base64(Files.readString(folder.resolve("me.key")));

        Kubeconfig access = onAgent("client-certificate: me.crt, client-key-data: " + key);

        assertThat(whoAmI(access)).isEqualTo("deployer");
        assertThat(client(access).allows("create", ApiResource.of("v1", "namespaces"), ""))
                .isFalse();
    }

    @Test
    void runsAPluginWithNoShellAndAgainOnlyWhenItsTokenIsRefusedOrOld() throws IOException {
        plugin("""
                #!/bin/sh
                echo "$1 $FROM_BUILD $OWN $LAB_DIR" >>calls; echo noise >&2
                case $(wc -l <calls) in
                  1) echo '{"status": {"token": "revoked"}}' ;;
                  2) echo '{"status": {"token": "TOKEN", "expirationTimestamp": "2020-01-01T00:00:00Z"}}' ;;
                  *) echo '{"status": {"token": "TOKEN"}}' ;;
                esac
                """.replace("TOKEN", Lab.setting("KUBERNETES_TOKEN")));
        Kubeconfig access = onAgent("exec: {command: plugin, args: ['$(id);'], env: [{name: OWN, value: x}]}");

        assertThat(List.of(whoAmI(access), whoAmI(access), whoAmI(access))).containsOnly("admin");

        assertThat(Files.readAllLines(folder.resolve("calls"))).hasSize(3).containsOnly("$(id); yes x ");
        assertThat(secrets.mask(Lab.setting("KUBERNETES_TOKEN"))).isEqualTo(Secrets.MASK);
    }

    @Test
    void tellsAPluginAboutTheClusterAsKubectlDoes() throws IOException {
        plugin("""
                #!/bin/sh
                echo "$KUBERNETES_EXEC_INFO" | grep . >>"$(dirname "$0")/calls"
                echo '{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": "TOKEN"}}'
                """.replace("TOKEN", Lab.setting("KUBERNETES_TOKEN")));
        Path file = Files.writeString(
                folder.resolve("config"),
                kubeconfig(
                        "tls-server-name: 127.0.0.1, disable-compression: true, extensions: [{name: other, extension: {a: b}},"
                                + " {name: client.authentication.k8s.io/exec, extension: {audience: prod}}]",
                        "exec: {command: ./plugin, apiVersion: client.authentication.k8s.io/v1, interactiveMode: Never, provideClusterInfo: true}"));

        Program.run("", "kubectl", "--kubeconfig", file.toString(), "get", "--raw", "/version")
                .succeeded();
        whoAmI(Kubeconfig.discover(file.toString(), null, machine()));

        assertThat(Files.readAllLines(folder.resolve("calls")).stream()
                        .map(Json::parse)
                        .distinct())
                .singleElement()
                .satisfies(info -> assertThat(Json.text(info, "/spec/cluster/config/audience"))
                        .isEqualTo("prod"));
    }

    @Test
    void endsAPluginThatHangs() throws IOException {
        plugin("#!/bin/sh\nexec sleep 600 \n");
        var kubernetes =
                new Kubernetes(onAgent("exec: {command: ./plugin}"), Deadline.after(Duration.ofSeconds(2)), secrets);

        assertThatThrownBy(kubernetes::version)
                .hasMessageContainingAll("Timed out after 2s", "plugin\" did not finish");
        Lab.await(
                "the plugin lives on",
                () -> ProcessHandle.current()
                        .children()
                        .noneMatch(
                                child -> child.info().commandLine().orElse("").endsWith("sleep 600")));
    }

    @Test
    void saysWhyAPluginFailed() throws IOException {
        plugin("#!/bin/sh\necho 'no profile' >&2; exit 3\n");

        assertThatThrownBy(() -> whoAmI(onAgent("exec: {command: plugin}")))
                .hasMessageContainingAll("exited with 3", "no profile");
        assertThatThrownBy(() -> whoAmI(onAgent("exec: {command: absent, installHint: Get it.}")))
                .hasMessageContainingAll("cannot be started", "Get it.");

        plugin("#!/bin/sh\nhead -c 2000000 /dev/zero >&2; head -c 2000000 /dev/zero\n");
        assertThatThrownBy(() -> whoAmI(onAgent("exec: {command: plugin}"))).hasMessageContaining("printed over 1 MiB");
    }

    @ParameterizedTest
    @ValueSource(strings = {"exec: {command: plugin}", "tokenFile: token", "client-key: me.key"})
    void usesNoFileOrProgramWithoutLocalAccess(String user) {
        var access = new Kubeconfig(List.of(InputText.of("kubeconfig", kubeconfig("", user))), null, null, null);

        assertThatThrownBy(() -> whoAmI(access)).hasMessageContainingAll("kubeconfig:4:", "Jenkins controller");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            token: wrong                | has not expired
            as-groups: [viewers]        | need "as"
            auth-provider: {name: oidc} | "auth-provider" is not supported
            client-key-data: '*'        | is not base64
            """)
    void explainsALoginThatCannotWork(String user, String message) {
        assertThatThrownBy(() -> whoAmI(onAgent(user)))
                .isInstanceOf(Failure.class)
                .hasMessageContaining(message);
    }

    @Test
    void impersonatesAsKubectlDoes() throws IOException {
        Path file = Files.writeString(
                folder.resolve("config"),
                kubeconfig(
                        "",
                        "token: " + Lab.setting("KUBERNETES_TOKEN")
                                + ", as: 'system:serviceaccount:shop:deployer', as-uid: '7', as-groups: [a, 'b, c'], as-user-extra: {example.com/team: [x, z]}"));
        Kubernetes kubernetes = client(Kubeconfig.discover(file.toString(), null, machine()));

        JsonNode review =
                kubernetes.create(ApiResource.of("authentication.k8s.io/v1", "selfsubjectreviews"), Json.object());

        JsonNode theirs =
                Json.parse(Program.run("", "kubectl", "--kubeconfig", file.toString(), "auth", "whoami", "-o", "json")
                        .succeeded());
        assertThat(review.path("status")).isEqualTo(theirs.path("status"));
        assertThat(Json.strings(review.at("/status/userInfo/groups"))).contains("a", "b, c");
        assertThat(kubernetes.allows("create", ApiResource.of("v1", "namespaces"), ""))
                .isFalse();
        assertThat(secrets.mask("system:serviceaccount:shop:deployer")).doesNotContain(Secrets.MASK);
    }

    @Test
    void asksForTheTlsServerNameAndChecksTheCertificateAgainstIt() throws IOException {
        Program.run("", "bash", "-ec", """
                        cd "$0"; openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=api \\
                          -addext subjectAltName=DNS:kubernetes -keyout api.key -out api.crt
                        """, folder.toString()).succeeded();
        var tls = new Tls(
                null, true, Files.readString(folder.resolve("api.crt")), Files.readString(folder.resolve("api.key")));
        var asked = new ConcurrentLinkedQueue<SNIServerName>();
        HttpsServer server = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls.context(tls.trustManager())));
        server.createContext("/", exchange -> {
            asked.addAll(((ExtendedSSLSession) ((HttpsExchange) exchange).getSSLSession()).getRequestedServerNames());
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write("{\"gitVersion\": \"v1.34.3\"}".getBytes(UTF_8));
            exchange.close();
        });
        server.start();
        try {
            Function<String, Kubernetes> named = name -> client(new Kubeconfig(
                    List.of(InputText.of(
                            "kubeconfig", """
                    current-context: a
                    contexts: [{name: a, context: {cluster: a}}]
                    clusters: [{name: a, cluster: {server: 'https://127.0.0.1:%d', certificate-authority: api.crt, tls-server-name: '%s'}}]
                    """.formatted(server.getAddress().getPort(), name))),
                    null,
                    machine(),
                    null));

            assertThat(named.apply("kubernetes").version()).isEqualTo("v1.34.3");
            assertThat(asked).containsExactly(new SNIHostName("kubernetes"));
            assertThatThrownBy(named.apply("")::version).hasMessageContaining("is not for the name 127.0.0.1");
            assertThatThrownBy(named.apply("other")::version).hasMessageContaining("is not for the name other");
            assertThatThrownBy(named.apply("https://other")::version).hasMessageContaining("is not a host name");
        } finally {
            server.stop(0);
        }
    }

    @Test
    void mergesTheFilesOfKubeconfigAndPicksTheContext() throws IOException {
        Files.writeString(folder.resolve("a"), "contexts: [{name: other, context: {cluster: lab, user: me}}]");
        Files.createDirectory(folder.resolve("sub"));
        Files.writeString(folder.resolve("sub/token"), Lab.setting("KUBERNETES_TOKEN") + "\n");
        Files.writeString(folder.resolve("sub/b"), kubeconfig("", "tokenFile: token"), StandardCharsets.UTF_16);
        var machine = new LocalAccess(folder.toString(), Map.of("KUBECONFIG", "a:absent:sub/b"));

        assertThat(whoAmI(Kubeconfig.discover(null, "other", machine))).isEqualTo("admin");
        assertThat(client(Kubeconfig.discover(null, null, machine)).namespace()).isEqualTo("shop");
        assertThatThrownBy(() -> client(Kubeconfig.discover(null, "othr", machine)))
                .hasMessageContaining("\"other\"");
    }

    @Test
    void goesThroughTheClustersProxy() throws IOException, InterruptedException {
        try (var proxy = new MockWebServer()) {
            proxy.enqueue(new MockResponse().setResponseCode(403));
            proxy.start(InetAddress.getLoopbackAddress(), 0);
            String text = kubeconfig("proxy-url: 'http://127.0.0.1:" + proxy.getPort() + "'", "token: any");

            Kubernetes kubernetes = client(new Kubeconfig(List.of(InputText.of("kubeconfig", text)), null, null, null));

            assertThatThrownBy(kubernetes::version).isInstanceOf(Failure.class);
            assertThat(proxy.takeRequest().getRequestLine()).startsWith("CONNECT 127.0.0.1:");
        }
    }

    @Test
    void usesThePodsServiceAccount() throws IOException {
        Files.writeString(folder.resolve("ca.crt"), Lab.certificate());
        Files.writeString(folder.resolve("namespace"), "jx");
        Files.writeString(folder.resolve("token"), Lab.setting("KUBERNETES_TOKEN"));

        assertThat(whoAmI(new InCluster(Lab.setting("KUBERNETES"), folder.toString())))
                .isEqualTo("admin");
        assertThat(InCluster.detect(Map.of("KUBERNETES_SERVICE_HOST", "::1")).map(InCluster::server))
                .contains("https://[::1]:443");
    }
}
