package io.jenkins.plugins.gitopsapply.argocd.kind;

import static io.jenkins.plugins.gitopsapply.argocd.kind.Declarations.cluster;
import static io.jenkins.plugins.gitopsapply.argocd.kind.Declarations.login;
import static io.jenkins.plugins.gitopsapply.argocd.kind.Declarations.stored;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Argo;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.lab.Result;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Field;
import java.net.URLEncoder;
import java.util.Map;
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
        Argo.given(cluster(server, name, "env: a", login(token))).settle();

        Argo.given(cluster(server, name + "-renamed", "env: b", "")).settle();
        assertThat(stored(server, "name")).isEqualTo(name + "-renamed");
        assertThat(stored(server, "config")).contains(token, "caData");
        assertThat(Argo.given(cluster(server, name, "", "{\"tlsClientConfig\": {\"insecure\": true}}"))
                        .plan()
                        .failure())
                .contains("would blank the login");

        String wrong = "a \"wrong\" token that is long enough";
        Result refused = Argo.given(cluster(server, name + "-renamed", "env: b", login("${T}")))
                .variables(Map.of(), Map.of("T", wrong))
                .apply();
        assertThat(refused.failure()).contains("that the cluster accepts these credentials");
        assertThat(refused.report().changes().get(0).fields())
                .extracting(Field::path)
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
        assertThat(Argo.given(cluster(server, name + "-renamed", "env: b", login(rotated)))
                        .settle()
                        .summary())
                .isEqualTo("1 to update");
        assertThat(stored(server, "config")).contains(rotated);
    }

    @Test
    void aHiddenExecConfigIsNoDriftAndARemovedClusterIsCreatedAgain() {
        ObjectNode config = (ObjectNode) Json.parse(login(token));
        Declarations.execLogin(config);
        Argo argo = Argo.given(cluster(server, name, "", config.toString()));
        argo.settle();

        Argo.asAdmin("DELETE", "clusters/" + URLEncoder.encode(server, UTF_8), "{}");
        assertThat(argo.plan().succeeded().summary()).isEqualTo("1 to create");
    }

    @Test
    void aNewUrlForANameIsAnExplicitReplacement() {
        String old = Declarations.newServer();
        String application = Manifests.application(name, "", "", "").replace("https://kubernetes.default.svc", old);
        Argo.given(cluster(old, name, "", login(token)), application)
                .unvalidated()
                .apply()
                .succeeded();
        String moved = cluster(server, name, "", login(token));
        assertThat(Argo.given(moved).apply().failure()).contains("these applications still use it: " + name);

        Result result = Argo.given(moved, application.replace(old, server))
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
    void aClusterFromAKubeconfigGoesOnlyAfterItsApplicationsWorkloads() {
        var workload = new Workload();
        String cluster = Declarations.secret(
                "cluster",
                "",
                "name: %s, server: '%s', namespaces: %s, kubeconfig: '${K}'".formatted(name, server, workload.name()));
        String application = workload.manifest("finalizers: [resources-finalizer.argocd.argoproj.io]", "main", "")
                .replace("server: 'https://kubernetes.default.svc'", "name: " + name);
        Map<String, String> kubeconfig = Map.of("K", Lab.read("kubeconfig"));
        Argo argo = Argo.given(application, cluster).variables(Map.of(), kubeconfig);
        Result applied = argo.deploying().apply();
        applied.succeeded();
        assertThat(applied.everything()).doesNotContain(token);
        assertThat(workload.liveValue()).isEqualTo("1");
        assertThat(Argo.given(cluster).variables(Map.of(), kubeconfig).destroy().failure())
                .contains("still use it");

        Cluster.patch("configmaps", workload.name(), "settings", "metadata: {finalizers: [example.com/hold]}");
        argo.when("has to wait until", () -> {
                    assertThat(stored(server)).hasSize(1);
                    Cluster.patch("configmaps", workload.name(), "settings", "metadata: {finalizers: []}");
                })
                .destroy()
                .succeeded();

        assertThat(workload.liveValue()).isEmpty();
        assertThat(stored(server)).isEmpty();
    }
}
