package io.jenkins.plugins.gitopsapply.argocd.selection;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.SelectionRun;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.report.Outcome;
import io.jenkins.plugins.gitopsapply.report.Report;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SyncTest {
    private final Workload workload = new Workload();

    private SelectionRun it() {
        return SelectionRun.named(workload.name());
    }

    private void declare(String metadata, String spec) {
        ManifestRun.given(workload.manifest(metadata, "main", spec))
                .unvalidated()
                .apply()
                .succeeded();
    }

    private JsonNode operation() {
        return Cluster.application(workload.name()).at("/status/operationState");
    }

    private static SyncRequest only(String... resources) {
        return new SyncRequest(null, List.of(), List.of(resources), false, false);
    }

    private static SyncRequest to(String revision) {
        return new SyncRequest(revision, List.of(), List.of(), false, false);
    }

    @Test
    void syncsTheApprovedCommitOnceUnlessAskedToRepeat() {
        declare("", "syncPolicy: {syncOptions: [PruneLast=true, Validate=true]}");
        Report plan = it().planning().sync().succeeded();
        assertThat(plan.changes())
                .extracting(Change::action, Change::revision)
                .containsExactly(tuple(Change.Action.SYNC, workload.head()));
        assertThat(workload.liveValue()).isEmpty();

        it().expecting(plan).sync().succeeded();
        assertThat(workload.liveValue()).isEqualTo("1");
        assertThat(it().expecting(plan).sync().succeeded().changed()).isFalse();

        it().sync(new SyncRequest(null, List.of("Validate=false"), List.of(), true, true))
                .succeeded();
        assertThat(Cluster.application(workload.name()).at("/status/history")).hasSize(2);
        assertThat(Json.strings(operation().at("/operation/sync/syncOptions")))
                .containsExactly("PruneLast=true", "Validate=false");

        workload.set("2");
        assertThat(it().expecting(plan).sync().failure()).contains("no longer the one that was approved");
    }

    @Test
    void syncsToAnotherRevisionAndWaitsForItsHealth() {
        String earlier = workload.commit("web.yaml", Manifests.deployment("web"));
        workload.commit("web.yaml", Manifests.deployment("api"));
        workload.set("2");
        declare("", "");

        RunResult result =
                it().when("web: Progressing", () -> workload.rollOut("web")).sync(to(earlier));

        assertThat(result.succeeded().changes().get(0).revision()).isEqualTo(earlier);
        assertThat(result.console()).contains("web: Progressing", "the next plain sync undoes this one");
        assertThat(workload.liveValue()).isEqualTo("1");
    }

    @Test
    void aSyncAndARollbackDeleteWhatTheSourceLacksOnlyWhenTheyMayPrune() {
        ManifestRun.given(workload.manifest()).deploying().apply().succeeded();
        workload.commit("settings.yaml", Manifests.configMap("renamed", "2"));
        SelectionRun pruning = SelectionRun.named(workload.name()).with(DeployOption.SYNC_PRUNE);

        assertThat(SelectionRun.named(workload.name()).sync().failure()).contains("were not pruned");
        assertThat(workload.liveValue()).isEqualTo("1");
        pruning.sync().succeeded();
        assertThat(workload.liveValue()).isEmpty();

        pruning.rollBack().succeeded();
        assertThat(workload.liveValue()).isEqualTo("1");
        assertThat(Cluster.get("configmaps", workload.name(), "renamed").isMissingNode())
                .isTrue();
    }

    @Test
    void syncsOnlyTheSelectedResources() {
        workload.commit("more.yaml", Manifests.configMap("more", "x"));
        declare("", "");
        assertThat(it().sync(only(":ConfigMap:setings")).failure())
                .contains("has no resource :ConfigMap:setings", ":ConfigMap:" + workload.name() + "/settings");

        it().sync(only(":ConfigMap:settings")).succeeded();

        assertThat(workload.liveValue()).isEqualTo("1");
        assertThat(Cluster.get("configmaps", workload.name(), "more").isMissingNode())
                .isTrue();
        assertThat(it().planning().sync(only(":ConfigMap:settings")).succeeded().changed())
                .isFalse();
    }

    @Test
    void syncsBySelectorAndSkipsAnApplicationThatGoesAway() {
        var pruned = new Workload();
        pruned.commit("web.yaml", Manifests.deployment("web"));
        String label = "labels: {group: " + workload.name() + "}";
        declare(label, "");
        ManifestRun.given(pruned.manifest(label, "main", "")).apply().succeeded();

        RunResult result = SelectionRun.labelled("group=" + workload.name())
                .with(DeployOption.WAIT_FOR_CHILDREN)
                .when("but Progressing", () -> Cluster.delete("applications", "argocd", pruned.name()))
                .sync();

        assertThat(result.succeeded().summary()).isEqualTo("2 to sync");
        assertThat(result.console())
                .contains(pruned.name() + "\" was deleted meanwhile, and is skipped", "and its children (0) are ready");
        assertThat(workload.liveValue()).isEqualTo("1");
    }

    @Test
    void repeatsARefreshThatIsLost() throws IOException {
        declare("", "");
        var answer = new Semaphore(0);
        try (var relay = new FaultyRelay()) {
            relay.before("GET /api/v1/applications/" + workload.name(), answer::acquireUninterruptibly);

            RunResult plan = it().through(ManifestRun.connection(relay.url(), ManifestRun.token()))
                    .planning()
                    .sync();

            answer.release();
            assertThat(plan.succeeded().changes().get(0).revision()).isEqualTo(workload.head());
        }
    }

    @Test
    void refusesWhatItCannotFindOrArgoCdWouldNotDo() {
        assertThat(it().sync().failure()).contains("does not exist, or is hidden from \"ci\"");
        assertThat(SelectionRun.labelled("group=" + workload.name()).sync().failure())
                .contains("matches no application");
        declare("", "syncPolicy: {automated: {}}");
        assertThat(it().planning().sync(to(workload.head())).failure())
                .contains("syncs automatically", "an apply that sets `revision`");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            deny  | * * * * *   | is active
            allow | 0 0 29 2 *  | is not open
            """)
    void namesTheWindowThatBlocksIt(String kind, String schedule, String state) {
        String window = "{kind: %s, schedule: '%s', duration: 5m, applications: ['*']}".formatted(kind, schedule);
        ManifestRun.given(
                        Manifests.project(workload.name(), Manifests.OPEN_PROJECT + ", syncWindows: [" + window + "]"),
                        workload.manifest("", "main", "project: " + workload.name()))
                .apply()
                .succeeded();

        RunResult result = it().sync();

        String sentence =
                "The %s window \"%s\" for 5m of project \"%s\" %s.".formatted(kind, schedule, workload.name(), state);
        assertThat(result.report().changes().get(0).notes()).contains(sentence);
        assertThat(result.failure()).contains("blocked by sync window", sentence);
    }

    @Test
    void repeatsARequestToTerminateThatIsDelayed() throws IOException {
        workload.commit("hook.yaml", Manifests.hook("migrate", "PreSync"));
        declare("", "");
        var answer = new Semaphore(0);
        try (var relay = new FaultyRelay()) {
            relay.before(
                    "DELETE /api/v1/applications/" + workload.name() + "/operation", answer::acquireUninterruptibly);

            it().through(ManifestRun.connection(relay.url(), ManifestRun.token()))
                    .with(DeployOption.TERMINATE)
                    .when("waiting for completion of hook", Thread.currentThread()::interrupt)
                    .sync();

            assertThat(Thread.interrupted()).isTrue();
            try {
                Lab.await("it went on", () -> Json.text(operation(), "/message").contains("terminated"));
            } finally {
                answer.release();
            }
        }
    }

    @Test
    void repeatsARequestToTerminateThatTheControllerHasOverwritten() throws IOException {
        workload.commit("hook.yaml", Manifests.hook("migrate", "PreSync"));
        declare("", "");
        try (var relay = new FaultyRelay()) {
            // The request is accepted, and the sync runs on as if it had never come.
            relay.answer("DELETE /api/v1/applications/" + workload.name() + "/operation", 200, "{}");

            it().through(ManifestRun.connection(relay.url(), ManifestRun.token()))
                    .with(DeployOption.TERMINATE)
                    .when("waiting for completion of hook", Thread.currentThread()::interrupt)
                    .sync();

            assertThat(Thread.interrupted()).isTrue();
            assertThat(relay.requests())
                    .filteredOn(request -> request.startsWith("DELETE"))
                    .hasSizeGreaterThan(1);
            Lab.await("it went on", () -> Json.text(operation(), "/message").contains("terminated"));
        }
    }

    @Test
    void terminatesItsOwnSyncOnAbortAndNobodyElses() {
        workload.commit("hook.yaml", Manifests.hook("migrate", "PreSync"));
        declare("", "");
        Runnable abort = Thread.currentThread()::interrupt;

        RunResult own = it().with(DeployOption.TERMINATE)
                .when("waiting for completion of hook", abort)
                .sync();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(own.report().outcome()).isEqualTo(Outcome.ABORTED);
        assertThat(requireNonNull(own.report().error()).text()).contains("was terminated");
        Lab.await("it went on", () -> Json.text(operation(), "/message").contains("terminated"));

        ManifestRun.asAdmin("POST", "applications/" + workload.name() + "/sync", "{}");
        Cluster.await("jobs", workload.name(), "migrate");
        RunResult queued = it().with(DeployOption.TERMINATE)
                .when("is busy with another operation", abort)
                .sync();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(requireNonNull(queued.report().error()).details()).isEmpty();
        assertThat(Json.text(operation(), "/phase")).isEqualTo("Running");
        ManifestRun.asAdmin("DELETE", "applications/" + workload.name() + "/operation", "");
    }

    @Test
    void terminatesTheSyncOfAnApplyAtTheDeadline() {
        workload.commit("hook.yaml", Manifests.hook("migrate", "PreSync"));
        declare("", "");

        String failure = ManifestRun.given(workload.manifest())
                .deploying()
                .with(DeployOption.TERMINATE)
                .within(15)
                .apply()
                .failure();

        assertThat(failure).startsWith("Timed out after 15s").contains("was terminated");
        Lab.await("it went on", () -> Json.text(operation(), "/message").contains("terminated"));
    }
}
