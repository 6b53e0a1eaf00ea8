package io.jenkins.plugins.gitopsapply.promote.flux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.FluxControllers;
import io.jenkins.plugins.gitopsapply.lab.FluxNamespace;
import io.jenkins.plugins.gitopsapply.lab.GiteaRepository;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import io.jenkins.plugins.gitopsapply.promote.PromotionRun;
import io.jenkins.plugins.gitopsapply.report.Report;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;

@Tag("concurrent")
@ResourceLock(value = FluxCluster.LOCK, mode = ResourceAccessMode.READ)
class KustomizationPromotionTest {
    private static final String WEB = ConfigRepository.WEB;
    private static final String FILE = "staging/kustomization.yaml";

    private final ConfigRepository repository = ConfigRepository.withDeployment();

    @AutoClose
    private final FluxNamespace flux = new FluxNamespace();

    @BeforeEach
    void deploy() {
        flux.follow(repository.url());
        flux.deploy("staging", "./staging");
    }

    private PromotionRun promotion() {
        return new PromotionRun(FluxPromotions.target(flux, "Kustomization/staging")).within(90);
    }

    @Test
    void deploysAnImageMakesNoSecondCommitAndReverts() {
        Report plan = promotion().tag("2").plan().succeeded();
        assertThat(flux.get("GitRepository", "config").at("/metadata/annotations"))
                .isEmpty();

        RunResult result = promotion().tag("2").expecting(plan).apply();

        result.succeeded();
        assertThat(flux.image("web")).isEqualTo(WEB + ":2");
        assertThat(result.console()).contains("is Ready at " + repository.head().substring(0, 7) + " and healthy");
        assertThat(result.everything()).doesNotContain(Lab.setting("KUBERNETES_TOKEN"), GiteaRepository.token());
        assertThat(promotion().tag("2").apply().succeeded().changed()).isFalse();

        promotion().reverting().apply().succeeded();
        assertThat(flux.image("web")).isEqualTo(WEB + ":1");
        assertThat(repository.log()).hasSize(3);
    }

    @Test
    void acceptsALaterCommitUnlessItChangesTheValue() {
        promotion()
                .tag("2")
                .when("Pushed", () -> repository.commit(Map.of("README", "later")))
                .apply()
                .succeeded();
        assertThat(Json.text(flux.get("Kustomization", "staging"), "/status/lastAppliedRevision"))
                .endsWith(repository.head());

        String failure = promotion()
                .tag("3")
                .when("Pushed", () -> repository.commit(Map.of(FILE, ConfigRepository.overlay("4"))))
                .apply()
                .failure();

        assertThat(failure).contains("was superseded", repository.head().substring(0, 7) + " by Someone");
    }

    @Test
    void failsForAWorkloadAlthoughFluxIsReadyAndReverts() {
        flux.startOnly(image -> image.endsWith(":1"));

        String failure = promotion().tag("2").revertingOnFailure().apply().failure();

        assertThat(failure)
                .contains(
                        "web\" has exceeded its progress deadline",
                        "It was reverted in Git",
                        "is Ready at " + repository.head().substring(0, 7) + " and healthy");
        assertThat(flux.image("web")).isEqualTo(WEB + ":1");
    }

    @Test
    void failsAtOnceWhenItsCommitCannotBeAppliedButNotForAnEarlierFailure() {
        String policy = "/base/web.yaml:spec.template.spec.restartPolicy";
        assertThat(promotion().set(policy, "Not_Valid").apply().failure())
                .contains("is not Ready: ReconciliationFailed", "Not_Valid")
                .doesNotContain("Timed out");

        promotion().set(policy, "Always").apply().succeeded();

        assertThat(promotion()
                        .set("kustomization.yaml:resources[0]", "../gone")
                        .apply()
                        .failure())
                .contains("is not Ready: BuildFailed")
                .doesNotContain("Timed out");
    }

    @Test
    void failsAtOnceWhenFluxMayNotReadTheRepository() {
        FluxCluster.patch("api/v1/namespaces/" + flux.name() + "/secrets/git", "stringData: {password: wrong}");

        assertThat(promotion().tag("2").apply().failure())
                .contains("needs GitRepository", "authentication required")
                .doesNotContain("Timed out");
    }

    @Test
    void doesNotTakeAnEarlierReadyForItsOwn() {
        flux.setControllersRunning(false);

        assertThat(promotion().tag("2").within(20).apply().failure()).contains("Timed out", "has not fetched");
    }

    @Test
    void asksAgainOnceADependencyHasTheCommit() {
        repository.commit(Map.of("first/job.yaml", ConfigRepository.cronJob("first", "example")));
        flux.patch("GitRepository", "config", "spec: {interval: 2h}");
        Lab.await(
                "no fetch",
                () -> Json.text(flux.get("GitRepository", "config"), "/status/artifact/revision")
                        .endsWith(repository.head()));
        flux.deploy("z-first", "first");
        flux.patch("Kustomization", "staging", "spec: {dependsOn: [{name: z-first}]}");

        promotion().tag("2").apply().succeeded();

        assertThat(flux.image("web")).isEqualTo(WEB + ":2");
    }

    @Test
    void mustStayHealthy() {
        assertThat(promotion().tag("2").healthyFor(1).apply().console()).contains("has stayed so for 1s");

        String failure = promotion()
                .tag("3")
                .healthyFor(60)
                .when("must stay so", () -> flux.patch("Deployment", "web/status", "status: {availableReplicas: 0}"))
                .apply()
                .failure();

        assertThat(failure).contains("did not stay healthy", "has 0 of 1 updated replicas available");
    }

    @Test
    void failsWhenAReconciliationDoesNotGiveTheWorkloadTheImage() {
        flux.setControllersRunning(false);
        flux.patch(
                "Deployment", "web", "spec: {template: {spec: {containers: [{name: main, image: '" + WEB + ":9'}]}}}");
        flux.patch(
                "Deployment",
                "web/status",
                "status: {observedGeneration: 2, replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}");
        Runnable answerWithoutApplying = () -> flux.patch(
                "Kustomization",
                "staging/status",
                "status: {lastHandledReconcileAt: '" + FluxControllers.requested(flux.get("Kustomization", "staging"))
                        + "'}");

        assertThat(promotion()
                        .tag("1")
                        .when("has not been reconciled", answerWithoutApplying)
                        .apply()
                        .failure())
                .contains("no live resource has the image " + WEB + ":1", WEB + ":9");
    }

    @Test
    void promotesFromAHealthyOneAndNamesOtherReaders() {
        promotion().tag("2").apply().succeeded();
        FluxTargets staging = FluxPromotions.target(flux, "ks/staging");
        flux.create(
                "Kustomization",
                "prod",
                "{interval: 1h, prune: false, suspend: true, path: prod, sourceRef: {kind: GitRepository, name: config}}");

        PromotionRun.toFolder(repository, "prod").from(staging).apply().succeeded();

        assertThat(repository.file("prod/kustomization.yaml")).isEqualTo(ConfigRepository.overlay("2"));
        assertThat(promotion().set("/base/web.yaml:spec.replicas", "2").plan().everything())
                .contains("also read by Kustomization \"" + flux.name() + "/prod\".");
        flux.patch("Deployment", "web/status", "status: {availableReplicas: 0}");
        assertThat(PromotionRun.toFolder(repository, "prod")
                        .from(staging)
                        .apply()
                        .failure())
                .contains("whose workloads are not healthy", "0 of 1");
    }

    @Test
    void refusesWhatAPushWouldNotDeploy() {
        flux.setControllersRunning(false);
        String head = repository.head();
        Map<String, String> refs = Map.of("tag", "v1", "semver", "1.x", "commit", head, "name", "refs/tags/v1");

        refs.forEach((field, value) -> {
            flux.patch("GitRepository", "config", "spec: {ref: {%s: '%s'}}".formatted(field, value));
            assertThat(promotion().tag("2").apply().failure())
                    .contains("spec.ref." + field + " is \"" + value, "set spec.ref.branch");
            flux.patch("GitRepository", "config", "spec: {ref: {%s: null}}".formatted(field));
        });
        flux.patch("GitRepository", "config", "spec: {suspend: true, ref: {name: refs/heads/main}}");
        assertThat(promotion().tag("2").withoutWaiting().apply().failure())
                .contains("config\" is suspended", "flux resume");
        flux.patch("GitRepository", "config", "spec: {suspend: false, ref: null}");
        assertThat(promotion().tag("2").apply().failure()).contains("\"master\" is no branch");
        flux.patch("Kustomization", "staging", "spec: {sourceRef: {kind: OCIRepository}}");
        assertThat(promotion().tag("2").apply().failure()).contains("reads OCIRepository", "`url` and `path`");
        assertThat(new PromotionRun(FluxPromotions.target(flux, "hr/staging"))
                        .tag("2")
                        .apply()
                        .failure())
                .contains("does not exist");
        assertThatThrownBy(() -> FluxPromotions.target(flux, "Deployment/web"))
                .hasMessageContaining("Write KIND/NAMESPACE/NAME");
        assertThat(repository.head()).isEqualTo(head);
    }

    @Test
    void needsOnlyTheDocumentedPermissionsAndChecksThemBeforeThePush() {
        String head = repository.head();
        String kubeconfig = flux.kubeconfigAllowing("get", "kustomizations,gitrepositories,deployments");
        var promotion = new PromotionRun(FluxPromotions.target(kubeconfig, flux, "ks/staging")).tag("2");

        promotion.plan().succeeded();
        assertThat(promotion.apply().failure())
                .contains("allowed to patch gitrepositories in the namespace " + flux.name());
        assertThat(repository.head()).isEqualTo(head);

        flux.kubeconfigAllowing("patch", "kustomizations,gitrepositories");
        promotion.apply().succeeded();
    }
}
