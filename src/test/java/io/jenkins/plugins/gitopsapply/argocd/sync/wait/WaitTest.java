package io.jenkins.plugins.gitopsapply.argocd.sync.wait;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.report.Report;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class WaitTest {
    private static final String AUTOMATED = "syncPolicy: {automated: {}}";

    private final Workload workload = new Workload();

    private ManifestRun deploy() {
        return ManifestRun.given(workload.manifest()).deploying();
    }

    private ManifestRun deployAutomated() {
        return ManifestRun.given(workload.manifest("", "main", AUTOMATED)).deploying();
    }

    private int syncs() {
        return Cluster.application(workload.name()).at("/status/history").size();
    }

    @Test
    void deploysANewCommitOfAnUnchangedSpecAndOtherwiseDoesNothing() {
        assertThat(deploy().apply().succeeded().changes().get(0).revision()).isEqualTo(workload.head());
        assertThat(deploy().apply().succeeded().changed()).isFalse();
        assertThat(syncs()).isEqualTo(1);

        String commit = workload.set("2");
        assertThat(deploy().plan().succeeded().changes())
                .extracting(Change::action, Change::revision)
                .containsExactly(tuple(Change.Action.SYNC, commit));
        assertThat(workload.liveValue()).isEqualTo("1");
        assertThat(deploy().settle().changes()).extracting(Change::status).containsExactly(Change.Status.DONE);
        assertThat(workload.liveValue()).isEqualTo("2");
    }

    @Test
    void repairsWorkloadsThatHaveDrifted() {
        deploy().apply().succeeded();
        Cluster.patch("configmaps", workload.name(), "settings", "data: {value: edited}");
        Lab.await("the drift was not seen", () -> deploy().plan().succeeded().changed());
        deploy().settle();
        assertThat(workload.liveValue()).isEqualTo("1");
    }

    @Test
    void doesNotTakeTheLastCommitsHealthForThisOnes() {
        ManifestRun waiting =
                ManifestRun.given(workload.manifest("", "main", AUTOMATED)).with(DeployOption.WAIT);
        waiting.apply().succeeded();
        String commit = workload.commit("web.yaml", Manifests.deployment("web"));
        assertThat(Json.text(Cluster.application(workload.name()), "/status/sync/status"))
                .as("stale")
                .isEqualTo("Synced");

        RunResult result =
                waiting.when("but Progressing", () -> workload.rollOut("web")).apply();
        assertThat(result.succeeded().changes().get(0).revision()).isEqualTo(commit);
        assertThat(result.console())
                .contains("but Progressing", "is Synced at " + commit.substring(0, 7) + " and Healthy");
    }

    @Test
    void judgesTheNewRevisionAndNamesWhatIsNotReadyAtTheDeadline() {
        workload.repository().git("tag", "v1");
        String broken = workload.commit("web.yaml", Manifests.deployment("web"));
        workload.repository().git("tag", "v2");
        ManifestRun.given(workload.manifest("", "v1", "")).deploying().apply().succeeded();

        RunResult result = ManifestRun.given(workload.manifest("", "v2", ""))
                .deploying()
                .within(25)
                .apply();
        assertThat(result.failure().lines())
                .satisfiesExactly(
                        cause -> assertThat(cause)
                                .isEqualTo(
                                        "Timed out after 25s: Application \"%s\" is Synced at %s but Progressing.",
                                        workload.name(), broken.substring(0, 7)),
                        detail -> assertThat(detail)
                                .startsWith(
                                        "  Deployment " + workload.name() + "/web: Progressing: Waiting for rollout"),
                        remedy -> assertThat(remedy)
                                .startsWith("Raise `timeout`")
                                .endsWith("/applications/argocd/" + workload.name()));
        assertThat(result.console()).contains("Still waiting: Application");
    }

    @Test
    void failsAtOnceWithTheMessageOfAFailedHookAndDoesNotPassOnARerun() {
        workload.commit("hook.yaml", Manifests.hook("smoke", "PostSync"));
        String failure = deploy().when("waiting for completion of hook", () -> workload.failJob("smoke", "exit 1"))
                .apply()
                .failure();
        assertThat(failure)
                .startsWith("Application \"" + workload.name() + "\" failed to sync")
                .contains("Job " + workload.name() + "/smoke (PostSync hook): exit 1");

        assertThat(deploy().plan().succeeded().summary())
                .as("Synced and Healthy, but not deployed")
                .isEqualTo("1 to sync");
        assertThat(ManifestRun.given(workload.manifest())
                        .with(DeployOption.WAIT)
                        .apply()
                        .failure())
                .contains("PostSync hook");
    }

    @Test
    void failsAtOnceWhenAnAutoSyncFailsInsteadOfSittingThroughItsRetries() {
        workload.commit("hook.yaml", Manifests.hook("migrate", "PreSync"));
        String failure = deployAutomated()
                .when("waiting for completion of hook", () -> workload.failJob("migrate", "exit 1"))
                .apply()
                .failure();
        assertThat(failure).startsWith("Application \"" + workload.name() + "\" failed to sync");
        assertThat(workload.liveValue()).isEmpty();
        ManifestRun.asAdmin("DELETE", "applications/" + workload.name() + "/operation", "");
    }

    @Test
    void failsAtOnceWhenKubernetesRejectsAResource() {
        workload.commit("bad.yaml", Manifests.configMap("Not_Valid", "x"));
        assertThat(deploy().apply().failure())
                .startsWith("Application")
                .contains("failed to sync", "ConfigMap " + workload.name() + "/Not_Valid", "is invalid");
    }

    @Test
    void failsAtOnceWhenTheSourceCannotBeCompared() {
        deployAutomated().apply().succeeded();
        workload.commit("broken.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {");
        assertThat(deployAutomated().apply().failure())
                .startsWith("Application")
                .contains("cannot be compared", "broken.yaml");
        assertThat(ManifestRun.given(workload.manifest("", "no-such-branch", ""))
                        .deploying()
                        .unvalidated()
                        .apply()
                        .failure())
                .startsWith("Application")
                .contains("no-such-branch");
    }

    @Test
    void saysAtOnceThatPruningIsNeeded() {
        workload.commit("old.yaml", Manifests.configMap("old", "x"));
        deploy().apply().succeeded();
        workload.commit("old.yaml", "");
        assertThat(deploy().apply().failure())
                .startsWith("Application")
                .contains("were not pruned", "ConfigMap " + workload.name() + "/old", "syncPrune");

        assertThat(deploy().with(DeployOption.SYNC_PRUNE)
                        .settle()
                        .changes()
                        .get(0)
                        .notes())
                .anyMatch(note -> note.endsWith("will be pruned."));
        assertThat(Cluster.get("configmaps", workload.name(), "old").isMissingNode())
                .isTrue();
    }

    @Test
    void doesNotPlanToPruneAHookThatHasLeftTheSource() {
        workload.commit("hook.yaml", Manifests.hook("check", "PreSync"));
        deploy().when("waiting for completion of hook", () -> workload.completeJob("check"))
                .apply()
                .succeeded();
        workload.commit("hook.yaml", "");
        workload.set("2");

        Report plan = deploy().with(DeployOption.SYNC_PRUNE).plan().succeeded();

        assertThat(plan.changes())
                .extracting(Change::action, Change::notes)
                .containsExactly(tuple(Change.Action.SYNC, List.of()));
    }

    @Test
    void doesNotBlameALeftoverWhileSomethingElseIsOutOfSync() {
        workload.commit("kept.yaml", """
                {apiVersion: v1, kind: ConfigMap,
                 metadata: {name: kept, annotations: {argocd.argoproj.io/compare-options: IgnoreExtraneous}}}
                """);
        deploy().apply().succeeded();
        workload.commit("kept.yaml", "");
        workload.commit("web.yaml", Manifests.deployment("web"));
        Consumer<String> set = value -> Cluster.patch("configmaps", workload.name(), "settings", "data: " + value);

        RunResult result = deploy().when("but Progressing", () -> set.accept("{value: edited}"))
                .when("settings: OutOfSync", () -> {
                    set.accept("{value: '1'}");
                    workload.rollOut("web");
                })
                .apply();

        result.succeeded();
        assertThat(result.console()).contains("is OutOfSync", "and Healthy");
    }

    @Test
    void saysAtOnceThatNothingWouldSync() {
        assertThat(ManifestRun.given(workload.manifest())
                        .with(DeployOption.WAIT)
                        .apply()
                        .failure())
                .startsWith("Application")
                .contains("has no automated sync", "Set `sync`.");
    }

    @Test
    void namesABlockingSyncWindow() {
        String project = Manifests.project(
                workload.name(),
                Manifests.OPEN_PROJECT
                        + ", syncWindows: [{kind: deny, schedule: '* * * * *', duration: 1h, applications: ['*']}]");
        assertThat(ManifestRun.given(project, workload.manifest("", "main", "project: " + workload.name()))
                        .deploying()
                        .apply()
                        .failure())
                .contains("blocked by sync window", "permit manual syncs");
    }

    @Test
    void waitsItsTurnBehindARunningSyncAndThenSyncs() {
        workload.commit("hook.yaml", Manifests.hook("migrate", "PreSync"));
        ManifestRun.given(workload.manifest("", "main", AUTOMATED)).apply().succeeded();
        Cluster.await("jobs", workload.name(), "migrate");
        workload.commit("hook.yaml", "");
        String commit = workload.set("2");

        Report report = deployAutomated()
                .when("is busy with another operation", () -> workload.completeJob("migrate"))
                .apply()
                .succeeded();
        assertThat(report.changes().get(0).revision()).isEqualTo(commit);
        assertThat(workload.liveValue()).isEqualTo("2");
    }

    @Test
    void doesNotRepeatWhatAutoSyncHasJustDone() {
        deployAutomated().settle();
        assertThat(syncs()).isEqualTo(1);
    }

    @Test
    void takesAnotherRunningSyncForNoVerdict() {
        workload.commit("web.yaml", Manifests.deployment("web"));
        workload.commit("hook.yaml", Manifests.hook("check", "PreSync"));
        Runnable syncAgain = () -> {
            Cluster.delete("jobs", workload.name(), "check?propagationPolicy=Background");
            ManifestRun.asAdmin("POST", "applications/" + workload.name() + "/sync", "{}");
            workload.rollOut("web");
            Cluster.await("jobs", workload.name(), "check");
        };
        var hookRuns = new AtomicInteger();
        RunResult result = deploy().when("waiting for completion of hook", () -> workload.completeJob("check"))
                .when("but Progressing", () -> {
                    syncAgain.run();
                    CompletableFuture.delayedExecutor(3, TimeUnit.SECONDS).execute(() -> {
                        hookRuns.incrementAndGet();
                        workload.completeJob("check");
                    });
                })
                .apply();
        result.succeeded();
        assertThat(hookRuns).as("it ended only after the other sync had").hasValue(1);
    }

    @Test
    void failsAsSupersededWhenTheSpecChangesUnderIt() {
        workload.commit("web.yaml", Manifests.deployment("web"));
        Runnable change = () -> Cluster.patch(
                "applications", "argocd", workload.name(), "spec: {source: {directory: {exclude: web.yaml}}}");
        assertThat(deploy().when("but Progressing", change).apply().failure())
                .contains("was superseded: someone has changed its spec");
    }

    @Test
    void failsAsSupersededWhenALaterCommitChangesTheApplication() {
        workload.commit("web.yaml", Manifests.deployment("web"));
        Runnable push = () -> {
            workload.set("2");
            ManifestRun.asAdmin("GET", "applications/" + workload.name() + "?refresh=normal", null);
        };
        assertThat(deploy().when("but Progressing", push).apply().failure())
                .contains("was superseded: its source has moved on");
    }

    @Test
    void carriesOnWhenALaterCommitLeavesTheApplicationAlone() {
        String ours = workload.commit("web.yaml", Manifests.deployment("web"));
        Runnable push = () -> {
            workload.repository().commit(Map.of("elsewhere/notes.txt", "x"));
            ManifestRun.asAdmin("GET", "applications/" + workload.name() + "?refresh=normal", null);
            workload.rollOut("web");
        };
        assertThat(deploy().when("but Progressing", push)
                        .apply()
                        .succeeded()
                        .changes()
                        .get(0)
                        .revision())
                .isEqualTo(ours);
    }

    @Test
    void syncsOnlyTheApprovedCommit() {
        Report create = deploy().plan().succeeded();
        deploy().expecting(create).apply().succeeded();
        deploy().expecting(create).apply().succeeded();

        workload.set("2");
        Report stale = deploy().plan().succeeded();
        workload.set("3");
        assertThat(deploy().expecting(stale).apply().failure()).contains("no longer the one that was approved");
        assertThat(workload.liveValue()).isEqualTo("1");

        Report approved = deploy().plan().succeeded();
        RunResult raced = deploy().expecting(approved)
                .when("Plan:", () -> workload.set("4"))
                // Argo CD may drop the refresh that it plans after a sync, and then not see the commit for minutes.
                .when(
                        "is syncing",
                        () -> ManifestRun.asAdmin("GET", "applications/" + workload.name() + "?refresh=normal", null))
                .apply();
        assertThat(raced.failure()).contains("its source has moved on");
        assertThat(workload.liveValue()).isEqualTo("3");
    }
}
