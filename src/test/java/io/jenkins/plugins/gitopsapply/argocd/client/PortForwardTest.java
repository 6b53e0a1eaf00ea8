package io.jenkins.plugins.gitopsapply.argocd.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Installations;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Kubelet;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("concurrent")
class PortForwardTest {
    private static ArgoCdConnection forwarded(String kubeconfig, Kubelet kubelet, boolean awaitServer) {
        return Installations.through(kubeconfig, kubelet.namespace(), ManifestRun.token(), awaitServer);
    }

    private static ManifestRun project(String name, ArgoCdConnection connection) {
        return ManifestRun.given(Manifests.project(name, "description: forwarded"))
                .through(connection);
    }

    @Test
    void deploysThroughTheKubernetesApiWithLeastPermissionsAndSurvivesAPodRestart() throws IOException {
        try (var kubelet = new Kubelet()) {
            kubelet.run("a", Lab.setting("ARGOCD"));
            String kubeconfig = Installations.limitedTo(kubelet.namespace(), """
                    [{apiGroups: [''], resources: [pods], verbs: [list]},
                     {apiGroups: [''], resources: [pods/portforward], verbs: [get, create]}]""");
            var workload = new Workload();

            RunResult result = ManifestRun.given(workload.manifest())
                    .through(forwarded(kubeconfig, kubelet, false))
                    .deploying()
                    .when("Created Application", () -> {
                        kubelet.run("b", Lab.setting("ARGOCD"));
                        kubelet.crash("a");
                    })
                    .apply();

            assertThat(result.succeeded().target())
                    .isEqualTo(Lab.setting("KUBERNETES") + "/api/v1/namespaces/" + kubelet.namespace());
            assertThat(workload.liveValue()).isEqualTo("1");
            assertThat(result.everything()).contains("as ci").doesNotContain(Lab.setting("CI_TOKEN"));
        }
    }

    @Test
    void findsOutThatThePodSpeaksTlsAndLogsInWithAPassword() throws IOException {
        try (var kubelet = new Kubelet()) {
            kubelet.run("a", Lab.setting("INGRESS"));
            String name = Lab.unique("tls");

            project(
                            name,
                            Installations.through(
                                    Installations.administrator(),
                                    kubelet.namespace(),
                                    new ArgoCdLogin.PasswordLogin("admin", Lab.setting("PASSWORD")),
                                    false))
                    .settle();

            assertThat(Json.text(Cluster.project(name), "/spec/description")).isEqualTo("forwarded");
        }
    }

    @Test
    void waitsForAPodOnlyWhenAskedTo() throws IOException {
        try (var kubelet = new Kubelet()) {
            String name = Lab.unique("late");
            assertThat(project(name, forwarded(Installations.administrator(), kubelet, false))
                            .plan()
                            .failure())
                    .startsWith("There is no Pod with the label app.kubernetes.io/name=argocd-server in the namespace");

            project(name, forwarded(Installations.administrator(), kubelet, true))
                    .when("There is no Pod", () -> kubelet.run("a", "http://127.0.0.1:1"))
                    .when("error forwarding port 8080", () -> kubelet.crash("a"))
                    .when("is ready.", () -> kubelet.run("b", Lab.setting("ARGOCD")))
                    .apply()
                    .succeeded();

            assertThat(Cluster.project(name).isObject()).isTrue();
        }
    }

    @Test
    void namesThePermissionThatIsMissing() throws IOException {
        try (var kubelet = new Kubelet()) {
            kubelet.run("a", Lab.setting("ARGOCD"));
            String kubeconfig = Installations.limitedTo(
                    kubelet.namespace(), "[{apiGroups: [''], resources: [pods], verbs: [list]}]");

            assertThat(project("denied", forwarded(kubeconfig, kubelet, false))
                            .plan()
                            .failure())
                    .contains(
                            "did not forward a port of the Pod",
                            "pods/portforward",
                            "Give the account that permission");
        }
    }
}
