package io.jenkins.plugins.gitopsapply.argocd.sync.wait;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.SteppedRun;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import io.jenkins.plugins.gitopsapply.run.RunPhase;
import io.jenkins.plugins.gitopsapply.run.RunState;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A poll that declines to roll back leaves the spec alone, so one stored state serves for several cases. */
class LaterCommitTest {
    private static final String AUTOMATED = "syncPolicy: {automated: {}}";
    private static final Duration TIMEOUT = Duration.ofMinutes(6);
    private static final Duration LAST_THIRD = Duration.ofMinutes(1);

    private final Workload workload = new Workload();
    private final RunLog log = new RunLog(line -> {});

    @AfterEach
    void closeLog() {
        log.close();
    }

    /** Deploys the head, and returns a run for the next commit. */
    private SteppedRun afterRelease(String spec, DeployOption... more) {
        ManifestRun deploy =
                ManifestRun.given(workload.manifest("", "main", spec)).deploying();
        deploy.apply().succeeded();
        return new SteppedRun(
                deploy.with(DeployOption.ROLLBACK_ON_FAILURE).with(more).operation(),
                RunOptions.of(RunAction.APPLY, TIMEOUT),
                log);
    }

    private static RunState until(String words, SteppedRun run) {
        var state = new AtomicReference<>(run.start());
        Lab.await("the wait never said: " + words, () -> {
            String report = Json.write(requireNonNull(state.get()).report());
            assertThat(requireNonNull(state.get()).phase()).as(report).isEqualTo(RunPhase.WAIT);
            return Json.write(state.updateAndGet(last -> run.advance(last, TIMEOUT))
                            .report())
                    .contains(words);
        });
        return requireNonNull(state.get());
    }

    private String declined(SteppedRun run, RunState state) {
        RunState first = run.advance(state, LAST_THIRD);
        RunState next = first.phase() == RunPhase.WAIT ? run.advance(first, LAST_THIRD) : first;
        assertThat(next.phase()).as(Json.write(next.report().waits())).isEqualTo(RunPhase.DONE);
        assertThat(live("/spec/source/targetRevision")).isEqualTo("main");
        return requireNonNull(next.report().error()).text();
    }

    private String live(String pointer) {
        return Json.text(Cluster.application(workload.name()), pointer);
    }

    private static String secret(String value) {
        return "{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {password: " + value + "}}";
    }

    @Test
    void leavesTheRunningSyncOfALaterCommitAlone() {
        SteppedRun run = afterRelease(AUTOMATED);
        workload.commit("web.yaml", Manifests.deployment("web"));
        RunState waiting = until("but Progressing", run);

        workload.repository().commit(Map.of("other/file", "1"));
        assertThat(Json.write(run.advance(waiting, LAST_THIRD).report())).contains("will be rolled back");

        workload.set("fixed");
        String fix = workload.commit("hook.yaml", Manifests.hook("migrate", "PreSync"));
        ManifestRun.asAdmin("GET", "applications/" + workload.name() + "?refresh=normal", null);
        Cluster.await("jobs", workload.name(), "migrate");

        assertThat(declined(run, waiting))
                .contains("was not ready after", "It was not rolled back", fix.substring(0, 7));
        assertThat(live("/status/operationState/phase")).isEqualTo("Running");
    }

    @Test
    void rollsBackOnlyOverCommitsThatLeaveTheManifestsAsTheyAre() {
        String good = workload.commit("login.yaml", secret("one"));
        SteppedRun run = afterRelease("", DeployOption.TERMINATE);
        String hook = Manifests.hook("smoke", "PostSync");
        workload.commit("hook.yaml", hook);
        RunState waiting = until("waiting for completion of hook", run);

        workload.commit("login.yaml", secret("two"));
        assertThat(declined(run, waiting)).contains("It was not rolled back", "has moved on", "terminated");
        Lab.await(
                "the sync did not end",
                () -> live("/status/operationState/phase").equals("Failed"));
        workload.commit("login.yaml", secret("one"));

        workload.commit("hook.yaml", Manifests.hook("fixed", "PostSync"));
        assertThat(declined(run, waiting)).contains("failed to sync", "It was not rolled back", "has moved on");

        workload.commit("hook.yaml", hook);
        RunState rollingBack = run.advance(waiting, LAST_THIRD);
        assertThat(Json.write(rollingBack.report())).contains("will be rolled back");

        workload.set("fixed");
        assertThat(declined(run, rollingBack)).contains("It was not rolled back", "has moved on");

        workload.set("1");
        run.advance(rollingBack, LAST_THIRD);
        assertThat(live("/spec/source/targetRevision")).isEqualTo(good);
    }

    @ParameterizedTest
    @CsvSource({"true, false", "true, true", "false, true"})
    void rollsBackACommitThatCannotBeRenderedUnlessItsFixIsDeployedFirst(boolean automated, boolean fixed) {
        String good = workload.head();
        String spec = automated ? AUTOMATED : "";
        SteppedRun run = afterRelease(spec);
        workload.commit("settings.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: [");
        RunState rollingBack = until("will be rolled back", run);

        if (fixed) {
            String fix = workload.set("fixed");
            ManifestRun.given(workload.manifest("", "main", spec))
                    .deploying()
                    .apply()
                    .succeeded();
            assertThat(declined(run, rollingBack)).contains("It was not rolled back", fix.substring(0, 7));
        } else {
            run.advance(rollingBack, LAST_THIRD);
            assertThat(live("/spec/source/targetRevision")).isEqualTo(good);
        }
    }

    @Test
    void rollsBackThoughAutoSyncTriesTheSameManifestsAtALaterCommit() {
        String good = workload.head();
        SteppedRun run = afterRelease(AUTOMATED);
        workload.commit("bad.yaml", Manifests.configMap("Not_Valid", "x"));
        RunState rollingBack = until("will be rolled back", run);

        String later = workload.repository().commit(Map.of("other/file", "1"));
        ManifestRun.asAdmin("GET", "applications/" + workload.name() + "?refresh=normal", null);
        Lab.await("auto-sync did not try the later commit", () -> {
            var operation = new ApplicationState(Cluster.application(workload.name())).operation();
            if (operation.retrying() && !operation.revisions().contains(later)) {
                ManifestRun.asAdmin("DELETE", "applications/" + workload.name() + "/operation", "{}");
            }
            return operation.revisions().contains(later);
        });
        run.advance(rollingBack, LAST_THIRD);

        assertThat(live("/spec/source/targetRevision")).isEqualTo(good);
    }
}
