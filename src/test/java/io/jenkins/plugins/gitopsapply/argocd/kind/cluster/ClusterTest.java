package io.jenkins.plugins.gitopsapply.argocd.kind.cluster;

import static io.jenkins.plugins.gitopsapply.argocd.kind.Declarations.cluster;
import static io.jenkins.plugins.gitopsapply.argocd.kind.Declarations.login;
import static io.jenkins.plugins.gitopsapply.argocd.kind.Declarations.stored;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.kind.Declarations;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.FieldChange;
import io.jenkins.plugins.gitopsapply.report.Report;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ClusterTest {
    private final String server = Declarations.newServer();
    private final String name = Lab.unique("prod");
    private final String token = Lab.setting("KUBERNETES_TOKEN");

    @AfterEach
    void unregister() {
        Declarations.remove(server);
    }

    @Test
    void aRenameKeepsTheTokenAndARotationShowsInThePlan() {
        ManifestRun.given(cluster(server, name, "env: a", login(token))).settle();

        ManifestRun.given(cluster(server, name + "-renamed", "env: b", "")).settle();
        assertThat(stored(server, "name")).isEqualTo(name + "-renamed");
        assertThat(stored(server, "config")).contains(token, "caData");
        assertThat(ManifestRun.given(cluster(server, name, "", "{\"tlsClientConfig\": {\"insecure\": true}}"))
                        .plan()
                        .failure())
                .contains("would erase the login");

        assertThat(ManifestRun.given(cluster(server, name, "", "{\"tlsClientConfig\": {\"caData\": \"Q0E=\"}}"))
                        .plan()
                        .failure())
                .contains("would erase the login");

        String wrong = "a \"wrong\" token that is long enough";
        RunResult refused = ManifestRun.given(cluster(server, name + "-renamed", "env: b", login("${T}")))
                .variables(Map.of(), Map.of("T", wrong))
                .apply();
        assertThat(refused.failure()).contains("that the cluster accepts these credentials");
        assertThat(refused.report().changes().get(0).fields())
                .extracting(FieldChange::path)
                .containsExactly("/spec/config/bearerToken");
        assertThat(refused.everything()).doesNotContain("long enough");

        String account = Lab.unique("argocd");
        Cluster.create(
                "serviceaccounts",
                "default",
                "{apiVersion: v1, kind: ServiceAccount, metadata: {name: " + account + "}}");
        String rotated = Program.run("", "kubectl", "create", "token", account, "-n", "default")
                .succeeded()
                .strip();
        assertThat(ManifestRun.given(cluster(server, name + "-renamed", "env: b", login(rotated)))
                        .settle()
                        .summary())
                .isEqualTo("1 to update");
        assertThat(stored(server, "config")).contains(rotated);
    }

    @Test
    void aHiddenExecConfigIsNoDriftAndARemovedClusterIsCreatedAgain() {
        ObjectNode config = (ObjectNode) Json.parse(login(token));
        Declarations.execLogin(config);
        ManifestRun manifestRun = ManifestRun.given(cluster(server, name, "", config.toString()));
        manifestRun.settle();

        ManifestRun.asAdmin("DELETE", "clusters/" + URLEncoder.encode(server, UTF_8), "{}");
        assertThat(manifestRun.plan().succeeded().summary()).isEqualTo("1 to create");
    }

    @Test
    void aRenameIsRefusedWhileApplicationsUseTheName() {
        String application = Manifests.application(name, "", "", "")
                .replace("server: 'https://kubernetes.default.svc'", "name: " + name);
        ManifestRun.given(cluster(server, name, "", login(token)), application)
                .unvalidated()
                .apply()
                .succeeded();
        String renamed = cluster(server, name + "-new", "", login(token));

        assertThat(ManifestRun.given(renamed).apply().failure())
                .contains("renaming it would break", "\": " + name + ".");
        assertThat(stored(server, "name")).isEqualTo(name);

        ManifestRun.given(
                        renamed,
                        application.replace("destination: {name: " + name, "destination: {name: " + name + "-new"))
                .unvalidated()
                .settle();
        Cluster.delete("applications", "argocd", name);
    }

    @Test
    void aRenameOrDeletionWarnsIfApplicationsMayBeHidden() throws IOException {
        ManifestRun.given(cluster(server, name, "", login(token))).apply().succeeded();
        ManifestRun renamed = ManifestRun.given(cluster(server, name + "-new", "", login(token)));
        assertThat(renamed.plan().succeeded().warnings()).isEmpty();

        try (var relay = new FaultyRelay()) {
            relay.keepAnswering("GET /api/v1/account/can-i/applications/get/*/*", 200, "{\"value\": \"no\"}");
            renamed.through(ManifestRun.connection(relay.url(), ManifestRun.token()));

            for (RunResult result : List.of(renamed.plan(), renamed.destroy())) {
                assertThat(result.succeeded().warnings())
                        .singleElement()
                        .asString()
                        .contains("may still use Cluster", "applications, get, */*");
            }
        }
    }

    @Test
    void aPlanSaysThatASetsApplicationsDependOnAClusterOfTheSameRun() {
        String set = Declarations.setOf(
                name,
                "clusters: {selector: {matchLabels: {env: " + name + "}}}",
                "project: default, source: {" + Manifests.nowhere() + "}, " + Manifests.destination("default"));
        String note = "listed for the clusters as they are now";

        assertThat(ManifestRun.given(set, cluster(server, name, "env: " + name, login(token)))
                        .plan()
                        .console())
                .contains(note);
        assertThat(ManifestRun.given(set).plan().console())
                .contains("1 to create")
                .doesNotContain(note);
    }

    @Test
    void argoCdsOwnClusterGetsASecretOnlyFromAPlanThatSaysCreate() throws IOException {
        String export = requireNonNull(ManifestRun.get("Cluster", List.of("in-cluster"), null, true)
                .succeeded()
                .yaml());

        try (var relay = new FaultyRelay()) {
            relay.answer("PUT /api/v1/clusters/" + URLEncoder.encode(ServerInfo.IN_CLUSTER, UTF_8), 400);
            ManifestRun owned = ManifestRun.given(export)
                    .owner(name)
                    .through(ManifestRun.connection(relay.url(), ManifestRun.token()));
            assertThat(owned.apply().succeeded().changed()).isFalse();
        }

        RunResult labelled = ManifestRun.given(export.replace("labels:\n", "labels:\n    env: management\n"))
                .plan();
        assertThat(labelled.succeeded().summary()).isEqualTo("1 to create");
        assertThat(labelled.console()).contains("generators");
    }

    @Test
    void theExportOfAClusterThatIsDownIsUnchangedAndNotWritten() {
        String down = "https://127.0.0.1:1/" + name;
        String aws = "{\"awsAuthConfig\": {\"clusterName\": \"prod\"}, \"tlsClientConfig\": {\"caData\": \"Q0E=\"}}";
        Declarations.create(cluster(down, name, "env: test", aws));
        Lab.await(
                "it is not listed",
                () -> ManifestRun.asAdmin("GET", "clusters", null).toString().contains(down));
        List<Map<String, String>> before = stored(down);
        String export = requireNonNull(ManifestRun.get("Cluster", List.of(name), null, true)
                .succeeded()
                .yaml());

        try {
            assertThat(ManifestRun.given(export).apply().succeeded().changed()).isFalse();
            assertThat(stored(down)).isEqualTo(before);
        } finally {
            Declarations.remove(down);
        }
    }

    @Test
    void aClusterThatIsDownIsLeftAloneButOneThatRefusesItsLoginGetsTheDeclaredOne() throws IOException {
        String manifest = cluster(server, name, "", login(token));
        ManifestRun.given(manifest).settle();
        Declarations.overwrite(server, "config: '" + login("overwritten") + "'");

        try (var relay = new FaultyRelay()) {
            Function<String, RunResult> applyWhen = message -> {
                // Argo CD connects only to a cluster that has applications, and reports on it every 10 seconds.
                relay.editAnswerTo("GET /api/v1/clusters", answer -> {
                    JsonNode list = Json.parse(answer);
                    list.path("items")
                            .forEach(item -> item.withObject("/info/connectionState")
                                    .put("status", "Failed")
                                    .put("message", message));
                    return list.toString();
                });
                return ManifestRun.given(manifest)
                        .through(ManifestRun.connection(relay.url(), ManifestRun.token()))
                        .apply();
            };

            assertThat(applyWhen
                            .apply("dial tcp: connect: connection refused")
                            .succeeded()
                            .changed())
                    .isFalse();
            assertThat(stored(server, "config")).contains("overwritten");

            assertThat(applyWhen
                            .apply("the server has asked for the client to provide credentials")
                            .succeeded()
                            .summary())
                    .isEqualTo("1 to update");
            assertThat(stored(server, "config")).contains(token);
        }
    }

    @Test
    void aSecretThatCouldBeGuessedGetsNoHashAndIsAlwaysAChange() {
        ObjectNode config = (ObjectNode) Json.parse(login(token));
        ObjectNode exec = Declarations.execLogin(config);
        exec.putObject("env").put("REGION", "north");
        ManifestRun.given(cluster(server, name, "", config.toString())).settle();

        exec.withArrayProperty("args").insert(0, "${PIN}");
        ManifestRun withPin = ManifestRun.given(cluster(server, name, "", config.toString()))
                .variables(Map.of(), Map.of("PIN", "-n"));
        withPin.apply().succeeded();

        JsonNode secret = Cluster.get("secrets", "argocd", stored(server, "secret"));
        assertThat(secret.at("/metadata/annotations")
                        .path(ClusterFingerprints.ANNOTATION)
                        .asText())
                .contains("\"/execProviderConfig/args\":\"\"");
        RunResult plan = withPin.plan();
        assertThat(plan.succeeded().changed()).isTrue();
        assertThat(plan.console()).contains("does not show its execProviderConfig.args");
    }

    @Test
    void aNewOwnerIsAChangeThatKeepsTheLogin() {
        ManifestRun.given(cluster(server, name, "", login(token)))
                .owner("platform")
                .settle();
        Function<String, ManifestRun> as = owner ->
                ManifestRun.given(cluster(server, name, "", "")).owner(owner).with(ApplyOptions.Switch.ADOPT);
        Report unchanged = as.apply("platform").plan().succeeded();

        as.apply("pay").expecting(unchanged).apply().failure();
        assertThat(as.apply("pay").settle().summary()).isEqualTo("1 to update");

        assertThat(ManifestRun.given(cluster(server, name, "", "")).plan().failure())
                .contains("\"pay\"");
        assertThat(stored(server, "config")).contains(token);
    }

    @Test
    void aNewUrlForANameIsAnExplicitReplacement() {
        String old = Declarations.newServer();
        String application = Manifests.application(name, "", "", "").replace("https://kubernetes.default.svc", old);
        ManifestRun.given(cluster(old, name, "", login(token)), application)
                .unvalidated()
                .apply()
                .succeeded();
        String moved = cluster(server, name, "", login(token));
        assertThat(ManifestRun.given(moved).apply().failure()).contains("these applications still use it: " + name);

        RunResult result = ManifestRun.given(moved, application.replace(old, server))
                .unvalidated()
                .apply();

        assertThat(result.succeeded().changes())
                .extracting(Change::name, Change::action)
                .containsExactly(
                        tuple(server, Change.Action.CREATE),
                        tuple(old, Change.Action.DELETE),
                        tuple(name, Change.Action.UPDATE));
        assertThat(result.console()).contains("It is replaced");
        assertThat(stored(old)).isEmpty();
        assertThat(stored(server, "name")).isEqualTo(name);
        Cluster.delete("applications", "argocd", name);
    }

    @Test
    void aClusterFromAKubeconfigIsDeletedOnlyAfterItsApplicationsWorkloads() {
        var workload = new Workload();
        String cluster = Declarations.secret(
                "cluster",
                "",
                "name: %s, server: '%s', namespaces: %s, kubeconfig: '${K}'".formatted(name, server, workload.name()));
        String application = workload.manifest("finalizers: [resources-finalizer.argocd.argoproj.io]", "main", "")
                .replace("server: 'https://kubernetes.default.svc'", "name: " + name);
        String named = Lab.read("kubeconfig").replace("server:", "tls-server-name: localhost\n    server:");
        assertThat(ManifestRun.given(cluster)
                        .variables(Map.of(), Map.of("K", named.replace("token:", "as: viewer\n    token:")))
                        .plan()
                        .failure())
                .contains("it impersonates a user");
        Map<String, String> kubeconfig = Map.of("K", named);
        ManifestRun manifestRun = ManifestRun.given(application, cluster).variables(Map.of(), kubeconfig);
        RunResult applied = manifestRun.deploying().apply();
        applied.succeeded();
        assertThat(applied.everything()).doesNotContain(token);
        assertThat(stored(server, "config")).contains("\"serverName\":\"localhost\"");
        assertThat(workload.liveValue()).isEqualTo("1");
        assertThat(ManifestRun.given(cluster)
                        .variables(Map.of(), kubeconfig)
                        .destroy()
                        .failure())
                .contains("still use it");

        Cluster.patch("configmaps", workload.name(), "settings", "metadata: {finalizers: [example.com/hold]}");
        manifestRun
                .when("is still used by", () -> {
                    assertThat(stored(server)).hasSize(1);
                    Cluster.patch("configmaps", workload.name(), "settings", "metadata: {finalizers: []}");
                })
                .destroy()
                .succeeded();

        assertThat(workload.liveValue()).isEmpty();
        assertThat(stored(server)).isEmpty();
    }
}
