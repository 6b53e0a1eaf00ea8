package io.jenkins.plugins.gitopsapply.argocd.sync.wait;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.SelectionRun;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.lab.SteppedRun;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.Operation;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RollbackOnFailureTest {
    private static final String AUTOMATED = "syncPolicy: {automated: {prune: true}}";

    private final Workload workload = new Workload();

    private static ManifestRun guarded(String... manifests) {
        return ManifestRun.given(manifests).deploying().with(DeployOption.ROLLBACK_ON_FAILURE);
    }

    @Test
    void goesBackToThePlannedReleaseThoughThePlanSetAutoSyncOff() {
        String good = workload.head();
        ManifestRun deploy = guarded(workload.manifest("", "main", AUTOMATED));
        deploy.apply().succeeded();
        workload.commit("web.yaml", Manifests.deployment("web"));

        RunResult plan = deploy.plan();
        assertThat(plan.console())
                .contains("does not wait for approval", "it is rolled back to " + good.substring(0, 7));
        Lab.await(
                "auto-sync did not deploy it",
                () -> Cluster.application(workload.name()).at("/status/history").size() == 2);

        RunResult result = deploy.expecting(plan.succeeded())
                .when("but Progressing", () -> workload.stall("web"))
                .apply();

        assertThat(result.failure())
                .containsOnlyOnce("is Degraded")
                .contains("exceeded its progress deadline", "It was rolled back to " + good.substring(0, 7));
        assertThat(result.console())
                .containsOnlyOnce("is Degraded")
                .containsSubsequence("is Degraded", "will be rolled back");
        assertThat(Cluster.get("deployments", workload.name(), "web").isMissingNode())
                .isTrue();
        assertThat(SelectionRun.named(workload.name())
                        .planning()
                        .rollBack()
                        .succeeded()
                        .changed())
                .isFalse();
    }

    @ParameterizedTest
    @ValueSource(ints = {400, 403, 503})
    void anApplicationThatCannotBeReadKeepsNoOtherFromItsRollback(int status) throws IOException {
        var unread = new Workload();
        guarded(workload.manifest(), unread.manifest()).apply().succeeded();
        workload.set("2");
        workload.commit("bad.yaml", Manifests.configMap("Not_Valid", "x"));
        unread.set("2");

        try (var relay = new FaultyRelay()) {
            Runnable spoil = () -> relay.keepAnswering(
                    "GET /api/v1/applications/" + unread.name(), status, "{\"message\": \"permission denied\"}");
            Runnable stop = status == 400 ? () -> {} : Thread.currentThread()::interrupt;
            RunResult result = guarded(workload.manifest(), unread.manifest())
                    .through(ManifestRun.connection(relay.url(), ManifestRun.token()))
                    .when("Plan:", spoil)
                    .when("It was rolled back to", stop)
                    .apply();

            assertThat(Thread.interrupted()).isEqualTo(status != 400);
            assertThat(result.console()).containsOnlyOnce("failed to sync");
            assertThat(requireNonNull(result.report().error()).text())
                    .contains("It was rolled back to", unread.name(), "not rolled back");
            assertThat(workload.liveValue()).isEqualTo("1");
        }
    }

    @Test
    void anAbortDuringTheRollbackStillNamesTheCause() {
        guarded(workload.manifest()).apply().succeeded();
        workload.commit("bad.yaml", Manifests.configMap("Not_Valid", "x"));

        RunResult result = guarded(workload.manifest())
                .when("will be rolled back", Thread.currentThread()::interrupt)
                .apply();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(requireNonNull(result.report().error()).text())
                .containsOnlyOnce("failed to sync")
                .contains("may not have been rolled back");
    }

    @Test
    void saysThatANewApplicationWasNotRolledBack() {
        workload.commit("bad.yaml", Manifests.configMap("Not_Valid", "x"));

        assertThat(guarded(workload.manifest()).apply().failure())
                .contains("It was not rolled back: Argo CD keeps no earlier release");
    }

    @Test
    void saysSoWhenTheWaitIsResumedPastItsDeadline() {
        guarded(workload.manifest()).apply().succeeded();
        workload.set("2");
        Operation operation = guarded(workload.manifest()).operation();
        RunOptions options = RunOptions.of(RunAction.APPLY, Duration.ofMinutes(1));

        try (var log = new RunLog(line -> {})) {
            var run = new SteppedRun(operation, options, log);

            assertThat(run.timeOut(run.start()))
                    .contains("Application \"" + workload.name() + "\" was not rolled back");
        }
    }
}
