package io.jenkins.plugins.gitopsapply.flux;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.lab.SshRepository;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** These tests change Flux's CRDs, and so need the cluster to themselves. */
@ResourceLock(FluxCluster.LOCK)
class WholeClusterTest {
    private static final String DEFINITIONS = "apis/apiextensions.k8s.io/v1/customresourcedefinitions";

    private final SshRepository repository = new SshRepository();
    private final BootstrapRun flux = new BootstrapRun(repository);

    private static List<String> definitions() {
        return FluxCluster.kubectl("", "get", "crd", "-o", "name").lines().toList();
    }

    private static void removeOtherControllers() {
        for (JsonNode each : FluxCluster.get("apis/apps/v1/deployments").path("items")) {
            FluxCluster.delete(
                    FluxCluster.deployment(Json.text(each, "/metadata/namespace"), Json.text(each, "/metadata/name")));
        }
        FluxCluster.kubectl("", "delete", "crd", "helmreleases.helm.toolkit.fluxcd.io", "--ignore-not-found");
    }

    @Test
    void destroysDespiteFinalizersKeepsWorkloadsAndReinstallsFromTheSameFiles() {
        removeOtherControllers();
        flux.components = List.of("source-controller", "kustomize-controller", "image-reflector-controller");
        flux.apply().succeeded();
        String shop = Lab.unique("shop");
        FluxCluster.kubectl("""
                apiVersion: v1
                kind: List
                items:
                  - {apiVersion: v1, kind: Namespace, metadata: {name: SHOP}}
                  - apiVersion: v1
                    kind: ConfigMap
                    metadata: {name: workload, namespace: SHOP, labels: {kustomize.toolkit.fluxcd.io/name: flux-system}}
                  - apiVersion: image.toolkit.fluxcd.io/v1
                    kind: ImagePolicy
                    metadata: {name: web, namespace: SHOP, finalizers: [finalizers.fluxcd.io]}
                    spec: {imageRepositoryRef: {name: web}, policy: {alphabetical: {}}}
                """.replace("SHOP", shop), "create", "-f", "-");
        FluxCluster.patch(FluxCluster.root(flux.namespace), "metadata: {finalizers: [finalizers.fluxcd.io]}");
        String head = repository.head();

        flux.keep = true;
        flux.waits = true;
        assertThat(flux.changes(flux.run(RunAction.PLAN_DESTROY)))
                .contains("update ImagePolicy web", "delete CustomResourceDefinition buckets.source.toolkit.fluxcd.io")
                .noneMatch(change -> change.contains("imagepolicies"));
        flux.deleteUserObjects = true;
        assertThat(flux.changes(flux.run(RunAction.DESTROY)))
                .contains("delete ImagePolicy web", "delete ClusterRoleBinding crd-controller-NS");
        assertThat(definitions()).isEmpty();
        assertThat(FluxCluster.hasNamespace(flux.namespace)).isTrue();

        assertThat(flux.changes(flux.applyAndWait()))
                .contains(
                        "create CustomResourceDefinition gitrepositories.source.toolkit.fluxcd.io",
                        "create GitRepository NS");
        assertThat(repository.head()).isEqualTo(head);

        flux.keep = false;
        flux.waits = true;
        flux.run(RunAction.DESTROY).succeeded();
        assertThat(FluxCluster.hasNamespace(flux.namespace)).isFalse();
        assertThat(repository.files("main")).isEmpty();
        assertThat(FluxCluster.get("api/v1/namespaces/" + shop + "/configmaps/workload")
                        .isObject())
                .isTrue();
        assertThat(flux.changes(flux.run(RunAction.DESTROY))).isEmpty();
    }

    @Test
    void refusesToDropAStoredVersionAndKeepsASecondFluxWhenDestroying() {
        var neighbour = new BootstrapRun(repository);
        neighbour.path = "clusters/neighbour";
        neighbour.apply().succeeded();
        String buckets = DEFINITIONS + "/buckets.source.toolkit.fluxcd.io";
        ArrayNode versions = FluxCluster.get(buckets).withArray("/spec/versions");
        versions.add(Cluster.tree(
                "{name: v1alpha9, served: false, storage: false, schema: {openAPIV3Schema: {type: object}}}"));
        FluxCluster.patch(buckets, "{\"spec\": {\"versions\": " + versions + "}}");
        FluxCluster.patch(buckets + "/status", "status: {storedVersions: [v1alpha9, v1]}");
        String head = repository.head();
        try {
            assertThat(flux.apply().failure()).contains("stored as v1alpha9", "flux migrate");
            assertThat(repository.head()).isEqualTo(head);
        } finally {
            FluxCluster.patch(buckets + "/status", "status: {storedVersions: [v1]}");
        }

        repository.commit("main", Map.of(flux.file("kustomization.yaml"), BootstrapRun.kustomization("patches: []")));
        flux.apply().succeeded();
        String pod = "api/v1/namespaces/" + flux.namespace + "/pods";
        FluxCluster.create(
                pod,
                "{metadata: {name: slow, labels: {app.kubernetes.io/part-of: flux}}, spec: {containers: [{name: a, image: a}]}}");
        var whileThePodRuns = new CompletableFuture<JsonNode>();
        flux.watcher = RunResult.once("Pods of Flux's controllers have not stopped", () -> {
            whileThePodRuns.complete(FluxCluster.get(FluxCluster.root(flux.namespace)));
            FluxCluster.delete(pod + "/slow");
        });
        flux.run(RunAction.DESTROY).succeeded();

        assertThat(whileThePodRuns)
                .isCompletedWithValueMatching(root -> root.isObject() && !Metadata.terminating(root));
        assertThat(neighbour.plan()).isEmpty();
        assertThat(repository.files("main"))
                .filteredOn(path -> path.contains(flux.namespace))
                .containsExactly(flux.file("kustomization.yaml"));
    }
}
