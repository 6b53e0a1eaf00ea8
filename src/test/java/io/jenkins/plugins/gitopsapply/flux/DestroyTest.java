package io.jenkins.plugins.gitopsapply.flux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.lab.SshRepository;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;

/** A second Flux keeps the CRDs in the cluster, so that these run beside other tests. */
@ResourceLock(value = FluxCluster.LOCK, mode = ResourceAccessMode.READ)
class DestroyTest {
    private final SshRepository repository = new SshRepository();
    private final BootstrapRun flux = new BootstrapRun(repository);
    private final String controller = FluxCluster.deployment(flux.namespace, "source-controller");
    private final String secrets = "api/v1/namespaces/" + flux.namespace + "/secrets";
    private final String kustomizations =
            "apis/kustomize.toolkit.fluxcd.io/v1/namespaces/" + flux.namespace + "/kustomizations";

    @BeforeEach
    void install() {
        FluxCluster.addSecondFlux();
        flux.apply().succeeded();
    }

    private void createKustomization(String metadata, String path) {
        FluxCluster.create(kustomizations, """
                apiVersion: kustomize.toolkit.fluxcd.io/v1
                kind: Kustomization
                metadata: {%s}
                spec: {interval: 1m, prune: true, path: %s, sourceRef: {kind: GitRepository, name: %s}}
                """.formatted(metadata, path, flux.namespace));
    }

    @Test
    void refusesAnotherClusterWhateverItsSyncObjectsAreCalled() {
        FluxCluster.delete(FluxCluster.root(flux.namespace));
        createKustomization("name: fleet", "./clusters/prod");
        createKustomization(
                "name: apps, labels: {kustomize.toolkit.fluxcd.io/name: fleet, kustomize.toolkit.fluxcd.io/namespace: %s}"
                        .formatted(flux.namespace),
                "./apps");

        flux.path = "clusters/staging";
        assertThat(flux.run(RunAction.DESTROY).failure())
                .contains("syncs the path ./clusters/prod, not ./clusters/staging");
        assertThat(flux.apply().failure()).contains("syncs the path ./clusters/prod");
        assertThat(FluxCluster.get(controller)).isNotEmpty();

        flux.path = "clusters/prod";
        flux.run(RunAction.PLAN_DESTROY).succeeded();
    }

    @Test
    void refusesToRemoveTheFilesOfAFluxThatIsNotInThisCluster() {
        var elsewhere = new BootstrapRun(repository);
        repository.commit("main", Map.of(elsewhere.file("gotk-sync.yaml"), "# Another cluster's"));
        String head = repository.head();

        assertThat(elsewhere.run(RunAction.DESTROY).failure())
                .contains("This cluster has no Flux", "keepGitFiles", "adopt");
        assertThat(repository.head()).isEqualTo(head);
    }

    @Test
    void keepsAndNamesWhatItDidNotCreateUnlessDeleteUserObjectsIsSet() {
        FluxCluster.create(secrets, "{metadata: {name: sops-age}, stringData: {age.agekey: only-copy}}");
        createKustomization("name: by-hand, finalizers: [finalizers.fluxcd.io]", "./apps");

        RunResult destroyed = flux.run(RunAction.DESTROY);

        assertThat(flux.changes(destroyed))
                .contains("delete Secret flux-system", "delete Kustomization NS", "update Kustomization by-hand")
                .doesNotContain("delete Namespace NS");
        assertThat(destroyed.console()).contains("/sops-age", "deleteUserObjects");
        assertThat(FluxCluster.get(secrets).findValuesAsText("name")).containsExactly("sops-age");
        assertThat(FluxCluster.get(kustomizations + "/by-hand").path("metadata").has("finalizers"))
                .isFalse();
        assertThat(flux.changes(flux.run(RunAction.DESTROY))).isEmpty();

        flux.deleteUserObjects = true;
        assertThat(flux.changes(flux.run(RunAction.DESTROY)))
                .containsExactlyInAnyOrder(
                        "delete Kustomization by-hand", "delete Secret sops-age", "delete Namespace NS");
    }

    @Test
    void keepsASecretThatABootstrapCannotHaveMadeWhoeverWroteIt() {
        flux.imagePullSecret = "registry";
        FluxCluster.create(
                secrets + "?fieldManager=gitops-apply",
                "{metadata: {name: sops-age}, stringData: {age.agekey: only-copy}}");
        // As `flux create secret` makes them.
        FluxCluster.create(
                secrets + "?fieldManager=flux", "{metadata: {name: registry}, stringData: {.dockerconfigjson: '{}'}}");
        FluxCluster.create(
                secrets + "?fieldManager=flux", "{metadata: {name: apps}, stringData: {identity: only-copy}}");

        flux.run(RunAction.DESTROY).succeeded();

        assertThat(FluxCluster.get(secrets).findValuesAsText("name"))
                .containsExactlyInAnyOrder("sops-age", "registry", "apps");
    }

    @Test
    void uninstallsNothingBeforeTheMergeAndLeavesFluxNothingToPrune() {
        flux.reviewBranch = "review";
        JsonNode before = FluxCluster.get(controller);

        assertThat(flux.changes(flux.run(RunAction.DESTROY)))
                .containsExactly(
                        "create Branch review", "delete File gotk-components.yaml", "delete File gotk-sync.yaml");
        assertThat(flux.changes(flux.run(RunAction.DESTROY))).isEmpty();
        assertThat(FluxCluster.get(controller)).isEqualTo(before);

        repository.git("update-ref", "refs/heads/main", "review");
        assertThatThrownBy(() -> repository.kustomize(flux.file(""))).hasMessageContaining("gotk-components.yaml");
        assertThat(flux.changes(flux.run(RunAction.DESTROY)))
                .contains(
                        "delete Deployment source-controller", "delete Namespace NS", "delete File kustomization.yaml");
        assertThat(repository.files("review")).isEmpty();
    }

    @Test
    void keepsWhatAnotherWriterTookOrAddedAfterThePlan() {
        String account = "api/v1/namespaces/" + flux.namespace + "/serviceaccounts/source-controller";
        flux.watcher = RunResult.once(
                "Plan:", () -> FluxCluster.patch(FluxCluster.root(flux.namespace), "spec: {path: ./next}"));
        assertThat(flux.run(RunAction.DESTROY).failure()).contains("syncs the path ./next");
        assertThat(FluxCluster.get(controller)).isNotEmpty();
        FluxCluster.patch(FluxCluster.root(flux.namespace), "spec: {path: ./clusters/prod}");

        flux.watcher = RunResult.once(
                "Deleting Deployment",
                () -> FluxCluster.patch(account, "metadata: {labels: {app.kubernetes.io/part-of: shop}}"));
        assertThat(flux.run(RunAction.DESTROY).failure()).contains("ServiceAccount", "app.kubernetes.io/part-of: shop");
        assertThat(FluxCluster.get(account)).isNotEmpty();
        FluxCluster.patch(account, "metadata: {labels: {app.kubernetes.io/part-of: flux}}");

        flux.watcher =
                RunResult.once("Deleting ServiceAccount", () -> FluxCluster.create(secrets, "metadata: {name: late}"));
        assertThat(flux.run(RunAction.DESTROY).failure()).contains("Namespace", "/late");
        assertThat(Metadata.terminating(FluxCluster.get("api/v1/namespaces/" + flux.namespace)))
                .isFalse();
    }
}
