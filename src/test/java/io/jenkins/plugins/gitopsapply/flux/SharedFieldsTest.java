package io.jenkins.plugins.gitopsapply.flux;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.bootstrap.GitFiles;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxResources;
import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.FluxControllers;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.lab.SshRepository;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.FieldChange;
import io.jenkins.plugins.gitopsapply.plan.TreeDiff;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;

/** Fields that kustomize-controller has applied too. */
@ResourceLock(value = FluxCluster.LOCK, mode = ResourceAccessMode.READ)
class SharedFieldsTest {
    private final SshRepository repository = new SshRepository();
    private final BootstrapRun flux = new BootstrapRun(repository);
    private final String controller = FluxCluster.deployment(flux.namespace, "source-controller");

    private void applyAsBoth() {
        flux.apply().succeeded();
        // The definitions are shared with other tests.
        FluxControllers.coOwn(
                flux.namespace,
                GitFiles.objects(repository.kustomize(flux.file(""))).stream()
                        .filter(object -> !Json.text(object, "/kind").equals(FluxResources.DEFINITION))
                        .map(JsonNode::toString)
                        .collect(joining("\n---\n")));
    }

    @Test
    void removesADroppedArgumentFromTheCluster() {
        flux.imagePullSecret = "registry";
        flux.submodules = true;
        applyAsBoth();

        flux.imagePullSecret = "";
        flux.submodules = false;
        RunResult applied = flux.apply();

        assertThat(applied.succeeded().effective().stream().flatMap(change -> change.fields().stream()))
                .extracting(FieldChange::path)
                .containsExactly(
                        "/spec/template/spec/imagePullSecrets",
                        "/spec/template/spec/imagePullSecrets",
                        "/spec/recurseSubmodules");
        assertThat(FluxCluster.get(controller).at("/spec/template/spec").has("imagePullSecrets"))
                .isFalse();
        assertThat(FluxCluster.get(FluxCluster.source(flux.namespace))
                        .path("spec")
                        .has("recurseSubmodules"))
                .isFalse();
        assertThat(flux.plan()).isEmpty();
    }

    @Test
    void removesWhatAPatchAddedAsPlannedAndKeepsWhatOthersHold() {
        flux.kustomization = BootstrapRun.kustomization("""
                patches:
                  - target: {kind: Kustomization}
                    patch: '{kind: K, metadata: {name: n, labels: {team: ops}}, spec: {decryption: {provider: sops}}}'
                  - target: {kind: Deployment, name: source-controller}
                    patch: |
                      kind: Deployment
                      metadata: {name: n}
                      spec:
                        template:
                          spec:
                            nodeSelector: {pool: flux}
                            tolerations: [{key: flux, operator: Exists}]
                            volumes: [{name: data, emptyDir: null, persistentVolumeClaim: {claimName: data}}]
                            containers: [{name: manager, env: [{name: PROXY, value: a}]}]
                """);
        applyAsBoth();
        FluxCluster.kubectl("", "-n", flux.namespace, "set", "env", "deployment/source-controller", "THEIRS=b");
        JsonNode before = FluxCluster.get(controller).path("spec");

        flux.kustomization = BootstrapRun.kustomization("");
        RunResult applied = flux.apply();

        JsonNode after = FluxCluster.get(controller).path("spec");
        assertThat(after.toString()).contains("THEIRS").doesNotContain("PROXY", "tolerations", "claimName", "pool");
        assertThat(applied.succeeded().effective())
                .filteredOn(change -> change.kind().equals(FluxResources.DEPLOYMENT))
                .flatMap(Change::fields)
                .extracting(FieldChange::path)
                .isEqualTo(TreeDiff.of(before, after).stream()
                        .map(each -> "/spec" + each.path())
                        .toList());
        JsonNode root = FluxCluster.get(FluxCluster.root(flux.namespace));
        assertThat(root.path("spec").has("decryption")).isFalse();
        assertThat(Json.keys(root.at("/metadata/labels")))
                .containsExactly("kustomize.toolkit.fluxcd.io/name", "kustomize.toolkit.fluxcd.io/namespace");
        assertThat(flux.plan()).isEmpty();
    }
}
