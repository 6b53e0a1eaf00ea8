package io.jenkins.plugins.gitopsapply.flux;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxResources;
import io.jenkins.plugins.gitopsapply.flux.render.FluxLabels;
import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.FluxControllers;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.lab.SshRepository;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceLock;

/** Objects that a commit removes from the manifests. These tests delete a CRD, and so need the cluster to themselves. */
@ResourceLock(FluxCluster.LOCK)
class FluxPruningTest {
    private static final String POLICIES =
            "apis/apiextensions.k8s.io/v1/customresourcedefinitions/imagepolicies.image.toolkit.fluxcd.io";
    private static final List<String> TWO = List.of("source-controller", "kustomize-controller");
    private static final List<String> THREE =
            List.of("source-controller", "kustomize-controller", "image-reflector-controller");

    private final SshRepository repository = new SshRepository();
    private final BootstrapRun flux = new BootstrapRun(repository);
    private final String policies = "apis/image.toolkit.fluxcd.io/v1/namespaces/" + flux.namespace + "/imagepolicies";
    private final String maps = "api/v1/namespaces/" + flux.namespace + "/configmaps";

    @AfterEach
    void removeTheImageControllerAndItsCrds() {
        Json.items(FluxCluster.get("apis/image.toolkit.fluxcd.io/v1/imagepolicies")
                        .path("items"))
                .forEach(policy -> FluxCluster.patch(
                        "apis/image.toolkit.fluxcd.io/v1/namespaces/%s/imagepolicies/%s"
                                .formatted(Json.text(policy, "/metadata/namespace"), FluxResources.name(policy)),
                        "metadata: {finalizers: []}"));
        FluxCluster.kubectl(
                "", "delete", "crd,deployments", "-A", "-l", FluxLabels.COMPONENT + "=image-reflector-controller");
    }

    private void createPolicy(String name) {
        FluxCluster.create(policies, """
                apiVersion: image.toolkit.fluxcd.io/v1
                kind: ImagePolicy
                metadata: {name: %s, finalizers: [finalizers.fluxcd.io]}
                spec: {imageRepositoryRef: {name: web}, policy: {alphabetical: {}}}
                """.formatted(name));
    }

    private void commitOwn(String manifests) {
        repository.commit("main", Map.of(flux.file("own.yaml"), manifests.replace("NS", flux.namespace)));
    }

    @Test
    void refusesToDropACrdThatHasObjectsUnlessDeleteUserObjectsIsSet() {
        flux.components = THREE;
        flux.apply().succeeded();
        createPolicy("web");
        String refs = repository.refs();
        String refusal = "ImagePolicy \"" + flux.namespace + "/web\"";

        flux.kustomization = BootstrapRun.kustomization(
                "patches: [{target: {name: imagepolicies.*}, patch: '{$patch: delete, kind: K, metadata: {name: n}}'}]");
        assertThat(flux.apply().failure()).contains(refusal);
        flux.kustomization = null;
        flux.components = TWO;
        flux.reviewBranch = "review";
        assertThat(flux.apply().failure()).contains(refusal);
        flux.reviewBranch = null;
        RunResult refused = flux.apply();

        assertThat(refused.failure()).contains(refusal, "`deleteUserObjects`");
        assertThat(flux.changes(refused.report()))
                .containsExactlyInAnyOrder(
                        "update File gotk-components.yaml",
                        "delete CustomResourceDefinition imagepolicies.image.toolkit.fluxcd.io",
                        "delete CustomResourceDefinition imagerepositories.image.toolkit.fluxcd.io",
                        "delete ImagePolicy web",
                        "delete ServiceAccount image-reflector-controller",
                        "delete Deployment image-reflector-controller");
        assertThat(repository.refs()).isEqualTo(refs);

        flux.deleteUserObjects = true;
        flux.watcher = RunResult.once("Plan:", () -> createPolicy("late"));
        assertThat(flux.apply().failure()).contains("/late");
        assertThat(repository.refs()).isEqualTo(refs);
        flux.apply().succeeded();
        Lab.await(
                "the definition is still there", () -> FluxCluster.get(POLICIES).isMissingNode());
        assertThat(FluxCluster.get(FluxCluster.deployment(flux.namespace, "image-reflector-controller")))
                .isEmpty();
        assertThat(flux.plan()).isEmpty();
    }

    @Test
    void findsWhatAMovedFluxWouldPrune() {
        flux.components = THREE;
        flux.apply().succeeded();
        FluxControllers.coOwn(flux.namespace, repository.file(flux.file("gotk-components.yaml")));
        createPolicy("web");

        flux.components = TWO;
        flux.path = "clusters/next";
        flux.adopt = true;
        RunResult refused = flux.apply();
        assertThat(refused.failure()).contains("ImagePolicy", "deleteUserObjects");
        assertThat(refused.report().warnings()).singleElement().asString().contains("Flux will delete");

        flux.deleteUserObjects = true;
        assertThat(flux.changes(flux.apply())).contains("delete Deployment image-reflector-controller");
    }

    @Test
    void deletesOnlyWhatFluxWouldPrune() {
        commitOwn("""
                {apiVersion: v1, kind: ConfigMap, metadata: {name: goes, namespace: NS}, data: {a: b}}
                ---
                {apiVersion: v1, kind: ConfigMap, metadata: {name: spared, namespace: NS, annotations: {kustomize.toolkit.fluxcd.io/prune: disabled}}}
                ---
                {apiVersion: v1, kind: ConfigMap, metadata: {name: taken, namespace: NS}}
                ---
                {apiVersion: v1, kind: ConfigMap, metadata: {name: replaced, namespace: NS}}
                """);
        flux.apply().succeeded();
        FluxCluster.patch(
                maps + "/taken",
                "metadata: {labels: {kustomize.toolkit.fluxcd.io/name: apps, kustomize.toolkit.fluxcd.io/namespace: shop}}");
        FluxCluster.delete(maps + "/replaced");
        FluxCluster.create(maps, "{metadata: {name: replaced}, data: {a: b}}");

        flux.kustomization = BootstrapRun.kustomization("");
        RunResult applied = flux.apply();

        assertThat(flux.changes(applied)).containsExactly("update File kustomization.yaml", "delete ConfigMap goes");
        assertThat(applied.console()).contains("prune: disabled", "Kustomization \"shop/apps\"");
        assertThat(FluxCluster.get(maps).findValuesAsText("name")).containsExactly("replaced", "spared", "taken");
    }

    @Test
    void refusesToDropANamespaceOrAKustomizationThatHoldsWorkloads() {
        commitOwn("""
                {apiVersion: v1, kind: Namespace, metadata: {name: NS-shop, labels: {team: shop}}}
                ---
                apiVersion: kustomize.toolkit.fluxcd.io/v1
                kind: Kustomization
                metadata: {name: apps, namespace: NS}
                spec: {interval: 1m, prune: true, sourceRef: {kind: GitRepository, name: NS}}
                """);
        flux.apply().succeeded();
        FluxCluster.create("api/v1/namespaces/" + flux.namespace + "-shop/secrets", "metadata: {name: database}");

        flux.kustomization = BootstrapRun.kustomization("");
        assertThat(flux.apply().failure()).contains("-shop/database", "/apps\"", "what it has deployed");

        flux.deleteUserObjects = true;
        flux.kustomization = BootstrapRun.kustomization(
                "patches: [{target: {kind: Namespace}, patch: '{$patch: delete, kind: K, metadata: {name: n}}'}]");
        assertThat(flux.apply().failure()).contains("is still declared");
    }
}
