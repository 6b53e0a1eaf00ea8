package io.jenkins.plugins.gitopsapply.promote.wait;

import static io.jenkins.plugins.gitopsapply.promote.ConfigRepository.WEB;
import static io.jenkins.plugins.gitopsapply.promote.ConfigRepository.overlay;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.net.Threads;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import io.jenkins.plugins.gitopsapply.promote.DeployedApplication;
import io.jenkins.plugins.gitopsapply.promote.PromotionRun;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RevertOnFailureTest {
    private static final String FILE = "staging/kustomization.yaml";

    private final ConfigRepository repository = ConfigRepository.withDeployment();

    private DeployedApplication healthy(String folder, boolean automated) {
        DeployedApplication application = repository.deploy(folder, automated);
        application.rollOut("1");
        return application;
    }

    /** The kubelet acts on another thread, since the run must go on for the Deployment to change. */
    private static Runnable meanwhile(Runnable act) {
        return () -> Threads.workers().execute(act);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void revertsInGitWaitsForTheEarlierStateAndFailsWithTheFirstCause(boolean automated) {
        DeployedApplication staging = healthy("staging", automated);

        RunResult result = PromotionRun.to(staging)
                .tag("2")
                .revertingOnFailure()
                .when("Pushed", meanwhile(() -> staging.stall("2")))
                .when("It was reverted", meanwhile(() -> staging.rollOut("1")))
                .apply();
        String failure = result.failure();

        assertThat(failure.lines().findFirst().orElseThrow()).contains("is Degraded", "progress deadline");
        assertThat(failure).containsOnlyOnce("is Degraded");
        assertThat(result.console())
                .containsOnlyOnce("is Degraded")
                .containsSubsequence("is Degraded", "will be reverted");
        assertThat(failure)
                .contains(
                        "It was reverted in Git",
                        "is Synced at " + repository.head().substring(0, 7) + " and Healthy");
        assertThat(repository.file(FILE)).isEqualTo(overlay("1"));
        assertThat(staging.image()).isEqualTo(WEB + ":1");
        assertThat(Json.text(Cluster.application(staging.name()), "/spec/source/targetRevision"))
                .isEqualTo("main");
        assertThat(PromotionRun.to(staging).reverting().apply().succeeded().changed())
                .as("a revert after that")
                .isFalse();
    }

    @Test
    void endsAnAutoSyncThatKeepsRetryingTheBadCommit() {
        DeployedApplication staging = healthy("staging", true);

        String failure = PromotionRun.to(staging)
                .set("/base/web.yaml:spec.template.spec.containers[0].imagePullPolicy", "Sometimes")
                .revertingOnFailure()
                .within(120)
                .apply()
                .failure();

        assertThat(failure).contains("failed to sync", "Sometimes", "It was reverted in Git", "and Healthy");
    }

    @Test
    void aRerunStillRevertsToTheValuesBeforeItsCommitAndTakesTheOtherTargetsBackToo() {
        DeployedApplication staging = healthy("staging", true);
        DeployedApplication prod = healthy("prod", true);
        PromotionRun.to(staging, prod).tag("2").withoutWaiting().apply().succeeded();

        RunResult result = PromotionRun.to(staging, prod)
                .tag("2")
                .revertingOnFailure()
                .when("Digest:", meanwhile(() -> {
                    staging.rollOut("2");
                    prod.stall("2");
                }))
                .when("It was reverted", meanwhile(() -> List.of(staging, prod).forEach(each -> each.rollOut("1"))))
                .apply();

        assertThat(result.failure()).startsWith("Application \"" + prod.name() + "\" is Degraded");
        assertThat(List.of(staging.image(), prod.image())).containsOnly(WEB + ":1");
        assertThat(repository.log()).hasSize(3);
    }

    @Test
    void aTargetMustStayHealthyWithoutABreak() {
        DeployedApplication staging = healthy("staging", true);
        RunResult steady = PromotionRun.to(staging)
                .tag("2")
                .healthyFor(2)
                .when("Pushed", meanwhile(() -> staging.rollOut("2")))
                .apply();
        steady.succeeded();
        assertThat(steady.console()).containsSubsequence("and must stay so for 2s", "and has stayed so for 2s");

        String failure = PromotionRun.to(staging)
                .tag("3")
                .healthyFor(100)
                .revertingOnFailure()
                .when("Pushed", meanwhile(() -> staging.rollOut("3")))
                .when("must stay so", () -> staging.loseItsPod("3"))
                .when("It was reverted", meanwhile(() -> staging.rollOut("2")))
                .apply()
                .failure();

        assertThat(failure).contains("did not stay healthy for 1m40s");
        assertThat(repository.file(FILE)).isEqualTo(overlay("2"));
    }

    @Test
    void aRevertThatCannotBePushedIsStated() {
        DeployedApplication staging = healthy("staging", true);

        String failure = PromotionRun.to(staging)
                .tag("2")
                .revertingOnFailure()
                .when("Pushed", () -> repository.gitea().api("POST", "branch_protections", "{rule_name: main}"))
                .when("Pushed", meanwhile(() -> staging.stall("2")))
                .apply()
                .failure();

        assertThat(failure).contains("is Degraded", "It was not rolled back", "protected");
    }

    @Test
    void aCommitThatCannotBeRenderedIsRevertedWithoutASync() {
        DeployedApplication staging = healthy("staging", false);

        String failure = PromotionRun.to(staging)
                .set("kustomization.yaml:resources[0]", "../absent")
                .revertingOnFailure()
                .apply()
                .failure();

        assertThat(failure).contains("cannot be compared with its source", "It was reverted in Git", "and Healthy");
        assertThat(Cluster.application(staging.name()).at("/status/history")).hasSize(1);
    }
}
