package io.jenkins.plugins.gitopsapply.argocd.kind.application;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.kind.Declarations;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CascadeTest {
    private static final String FINALIZER = "finalizers: [resources-finalizer.argocd.argoproj.io]";

    private final Workload workload = new Workload();

    private static String annotated(String name, String annotation) {
        return "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s, annotations: {%s}}}".formatted(name, annotation);
    }

    private static String option(String name, String value) {
        return annotated(name, "argocd.argoproj.io/sync-options: 'Validate=false, Delete=" + value + "'");
    }

    private static List<String> notes(RunResult result) {
        return result.succeeded().changes().get(0).notes().stream()
                .map(Lab::withoutUnique)
                .toList();
    }

    private static boolean exists(Workload owner, String name) {
        return Cluster.get("configmaps", owner.name(), name).isObject();
    }

    private static void awaitSynced(String name) {
        Lab.await(
                name + " is not synced",
                () -> Json.text(Cluster.application(name), "/status/sync/status")
                        .equals("Synced"));
    }

    @Test
    void saysWhichResourcesArgoCdLeaves() {
        workload.commit("data.yaml", option("data", "false"));
        workload.commit("helm.yaml", annotated("helm", "helm.sh/resource-policy: keep"));
        ManifestRun.given(workload.manifest()).deploying().apply().succeeded();

        assertThat(notes(ManifestRun.given(workload.manifest()).cascade(true).destroy()))
                .containsExactly(
                        "Its resources are deleted with it, except those that Argo CD keeps.",
                        "Leaves ConfigMap app/data: it has Delete=false.",
                        "Leaves ConfigMap app/helm: it has helm.sh/resource-policy: keep.",
                        "Deletes ConfigMap app/settings");
        assertThat(Stream.of("data", "helm", "settings").filter(name -> exists(workload, name)))
                .containsExactly("data", "helm");
    }

    @Test
    void aResourcesOwnOptionOverridesItsApplications() {
        assumeTrue(ManifestRun.atLeast(3, 4));
        workload.commit("cache.yaml", option("cache", "true"));
        String manifest = workload.manifest(FINALIZER, "main", "syncPolicy: {syncOptions: [Delete=false]}");
        ManifestRun.given(manifest).deploying().apply().succeeded();

        assertThat(notes(ManifestRun.given(manifest).destroy()))
                .contains(
                        "Leaves ConfigMap app/settings: its application has Delete=false.",
                        "Deletes ConfigMap app/cache");
        assertThat(Stream.of("cache", "settings").filter(name -> exists(workload, name)))
                .containsExactly("settings");
    }

    @Test
    void namesTheConfirmationThatItWaitsFor() {
        workload.commit("data.yaml", option("data", "confirm"));
        ManifestRun.given(workload.manifest()).deploying().apply().succeeded();

        RunResult result = ManifestRun.given(workload.manifest())
                .cascade(true)
                .when(
                        "is waiting for someone to confirm its deletion",
                        () -> Cluster.patch(
                                "applications",
                                "argocd",
                                workload.name(),
                                "metadata: {annotations: {argocd.argoproj.io/deletion-approved: '2999-01-01T00:00:00Z'}}"))
                .destroy();

        assertThat(notes(result))
                .contains(
                        "Deletes ConfigMap app/data only once someone confirms that in Argo CD: it has Delete=confirm.");
        assertThat(exists(workload, "data")).isFalse();
    }

    @Test
    void aCrdStaysButNothingOutlivesItsNamespace() {
        String plural = workload.name().replace("-", "") + "s";
        workload.commit("crd.yaml", """
                {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: %1$s.example.com},
                 spec: {group: example.com, scope: Cluster, names: {plural: %1$s, kind: K%1$s},
                        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
                """.formatted(plural));
        workload.commit(
                "namespace.yaml", "{apiVersion: v1, kind: Namespace, metadata: {name: " + workload.name() + "}}");
        workload.commit("data.yaml", option("data", "false"));
        ManifestRun.given(workload.manifest())
                .with(DeployOption.SYNC, DeployOption.WAIT)
                .apply()
                .succeeded();

        assertThat(notes(ManifestRun.given(workload.manifest()).cascade(true).run(RunAction.PLAN_DESTROY)))
                .contains(
                        "Deletes ConfigMap app/data with its Namespace, although it has Delete=false.",
                        "Leaves CustomResourceDefinition " + plural + ".example.com: Argo CD never deletes a CRD.");
    }

    @Test
    void followsChildrenAndSetsToAnyDepth() {
        var leaf = new Workload();
        leaf.commit("data.yaml", option("data", "false"));
        String set = Lab.unique("set");
        String kept = Lab.unique("kept");
        String template = "project: default, source: {repoURL: '%s', path: app}, %s, syncPolicy: {automated: {}}"
                .formatted(leaf.repository().url(), Manifests.destination(leaf.name()));
        workload.commit(
                "set.yaml",
                Declarations.setOf(set, "list: {elements: [{id: web}]}", template)
                        .replace("{name: " + set + ",", "{namespace: argocd, name: " + set + ","));
        workload.commit(
                "kept.yaml",
                Manifests.application(
                        kept,
                        "namespace: argocd, annotations: {argocd.argoproj.io/sync-options: Delete=false}",
                        "",
                        "project: default"));
        ManifestRun.given(workload.manifest()).with(DeployOption.SYNC).apply().succeeded();
        awaitSynced(workload.name());
        awaitSynced(set + "-web");

        assertThat(notes(ManifestRun.given(workload.manifest()).cascade(true).destroy()))
                .contains(
                        "Deletes ApplicationSet \"set\" and its applications.",
                        "Deletes Application \"set-web\" and its resources.",
                        "Leaves Application argocd/kept: it has Delete=false.",
                        "Leaves ConfigMap app/data of Application \"set-web\": it has Delete=false.");
        Lab.await(
                "the leaf is not deleted",
                () -> Cluster.application(set + "-web").isMissingNode());
        assertThat(Stream.of("data", "settings").filter(name -> exists(leaf, name)))
                .containsExactly("data");
        assertThat(Cluster.application(kept).isObject()).isTrue();
    }
}
