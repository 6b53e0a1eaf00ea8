package io.jenkins.plugins.gitopsapply.promote.argocd;

import static io.jenkins.plugins.gitopsapply.promote.ConfigRepository.WEB;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import io.jenkins.plugins.gitopsapply.promote.DeployedApplication;
import io.jenkins.plugins.gitopsapply.promote.PromotionRun;
import io.jenkins.plugins.gitopsapply.promote.argocd.wait.WaitRun;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What others sync and commit while a promotion waits. */
class OtherSyncsTest {
    /** The API server rejects the Job, so the hook fails with no kubelet. */
    private static final Map<String, String> FAILING_HOOK = Map.of(
            "base/kustomization.yaml",
            "resources: [web.yaml, hook.yaml]\n",
            "base/hook.yaml",
            Manifests.hook("smoke", "PostSync").replace("Never", "Always"));

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRollbackDuringTheWaitStays(boolean automated) {
        DeployedApplication prod = ConfigRepository.withDeployment().deploy("prod", automated);

        String failure = PromotionRun.to(prod)
                .tag("2")
                .revertingOnFailure()
                .within(60)
                .when("but Progressing", () -> {
                    Cluster.patch("applications", "argocd", prod.name(), "spec: {syncPolicy: null}");
                    rollBack(prod);
                })
                .apply()
                .failure();

        assertThat(failure).contains("was superseded: someone has rolled it back", "It was not rolled back");
        assertThat(prod.image()).isEqualTo(WEB + ":1");
    }

    @Test
    void aRollbackThatNoPollSawComingStaysUntilARerun() {
        DeployedApplication prod = new ConfigRepository().deploy("prod", false);
        PromotionRun run = PromotionRun.to(prod).tag("2").when("Pushed", () -> {
            PromotionRun.to(prod).tag("2").apply().succeeded();
            rollBack(prod);
        });

        assertThat(run.apply().failure()).contains("someone has rolled it back");
        assertThat(prod.image()).isEqualTo(WEB + ":1");
        run.apply().succeeded();
        assertThat(prod.image()).isEqualTo(WEB + ":2");
    }

    @Test
    void aFailedSyncOfALaterCommitIsNotSyncedOver() {
        var repository = new ConfigRepository();
        DeployedApplication prod = repository.deploy("prod", false);

        String failure = PromotionRun.to(prod)
                .tag("2")
                .when("Pushed", () -> {
                    repository.commit(FAILING_HOOK);
                    ManifestRun.asAdmin("POST", "applications/" + prod.name() + "/sync", "{}");
                    await(prod, state -> state.operation().failed());
                })
                .apply()
                .failure();

        assertThat(failure)
                .contains(
                        "was superseded",
                        "the later commit " + repository.head().substring(0, 7));
        assertThat(Cluster.application(prod.name()).at("/status/history")).hasSize(1);
    }

    @Test
    void aFailedHookStillCountsAfterAnUnrelatedCommit() {
        var repository = new ConfigRepository();
        DeployedApplication prod = repository.deploy("prod", true);
        Cluster.patch("applications", "argocd", prod.name(), "spec: {syncPolicy: {retry: {limit: 0}}}");
        repository.commit(FAILING_HOOK);

        String failure = PromotionRun.to(prod)
                .tag("2")
                .when("Pushed", () -> {
                    refresh(prod);
                    await(prod, state -> state.operation().failed());
                    repository.commit(Map.of("README", "unrelated"));
                })
                .apply()
                .failure();

        assertThat(failure).contains("failed to sync", "PostSync hook");
        assertThat(WaitRun.named(prod.name()).run().failure()).contains("failed to sync", "PostSync hook");
        assertThat(PromotionRun.toFolder(repository, "staging")
                        .from(prod)
                        .plan()
                        .failure())
                .contains("`from` names", "failed in a PostSync hook");
        assertThat(ManifestRun.given(
                                Manifests.object(
                                        "Application",
                                        prod.name(),
                                        "labels: {shop: " + prod.name() + "}",
                                        Manifests.destination(prod.name()) + ", source: {repoURL: '" + repository.url()
                                                + "', path: prod, targetRevision: main}, syncPolicy: {automated: {}, retry: {limit: 0}}"))
                        .with(DeployOption.WAIT)
                        .apply()
                        .failure())
                .contains(
                        "failed to sync to " + repository.gitea().git("rev-parse", "--short=7", "main^"),
                        "PostSync hook");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anUnrelatedCommitDoesNotStartTheHealthyTimeAgain(boolean automated) {
        var repository = ConfigRepository.withDeployment();
        DeployedApplication prod = repository.deploy("prod", automated);

        String failure = PromotionRun.to(prod)
                .tag("2")
                .healthyFor(40)
                .within(60)
                .when("but Progressing", () -> prod.rollOut("2"))
                .when("must stay so", () -> {
                    repository.commit(Map.of("README", "unrelated"));
                    refresh(prod);
                    prod.loseItsPod("2");
                    await(prod, state -> state.health().equals("Progressing"));
                })
                .apply()
                .failure();

        assertThat(failure).contains("did not stay healthy for 40s");
    }

    @Test
    void aLaterDeployIsNoBreakOfTheHealthyTime() {
        var repository = ConfigRepository.withDeployment();
        DeployedApplication prod = repository.deploy("prod", true);

        PromotionRun.to(prod)
                .tag("2")
                .healthyFor(2)
                .when("but Progressing", () -> prod.rollOut("2"))
                .when("must stay so", () -> {
                    repository.commit(Map.of(
                            "prod/kustomization.yaml", ConfigRepository.overlay("2") + "commonAnnotations: {a: b}\n"));
                    refresh(prod);
                    await(prod, state -> state.health().equals("Progressing"));
                    prod.rollOut("2");
                })
                .apply()
                .succeeded();
    }

    private static void rollBack(DeployedApplication application) {
        ManifestRun.asAdmin("POST", "applications/" + application.name() + "/rollback", "{\"id\": 0}");
        await(application, state -> state.application().at("/status/history").size() == 3);
    }

    private static void refresh(DeployedApplication application) {
        ManifestRun.asAdmin("GET", "applications/" + application.name() + "?refresh=normal", null);
    }

    private static void await(DeployedApplication application, Predicate<ApplicationState> reached) {
        Lab.await(
                "the application never got there",
                () -> reached.test(new ApplicationState(Cluster.application(application.name()))));
    }
}
