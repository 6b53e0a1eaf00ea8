package io.jenkins.plugins.gitopsapply.argocd.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.SelectionRun;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.plan.Change;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What a sync deletes of the resources that have left an application's source. */
class SyncPruningTest {
    private static final String PRUNING = "syncPolicy: {automated: {prune: true}}";

    private final Workload workload = new Workload();

    private SelectionRun it() {
        return SelectionRun.named(workload.name());
    }

    private ManifestRun deploy(String spec) {
        return ManifestRun.given(workload.manifest("", "main", spec)).deploying();
    }

    private void empty() {
        workload.commit("README.md", "No manifests.");
        workload.commit("settings.yaml", "");
    }

    @Test
    void inheritedPruningNeverEmptiesAnApplication() {
        deploy(PRUNING).apply().succeeded();
        empty();

        assertThat(it().planning().sync().failure()).contains("allowEmpty");
        assertThat(it().sync().failure()).contains("allowEmpty", "ConfigMap " + workload.name() + "/settings");
        assertThat(deploy(PRUNING).apply().failure()).contains("allowEmpty");
        assertThat(ManifestRun.given(workload.manifest("", "main", PRUNING))
                        .with(DeployOption.WAIT)
                        .apply()
                        .failure())
                .contains("allowEmpty");
        assertThat(workload.liveValue()).isEqualTo("1");

        RunResult explicit = it().with(DeployOption.SYNC_PRUNE).sync();
        assertThat(explicit.succeeded().changes().get(0).notes())
                .anyMatch(note -> note.startsWith("Nothing will be left"));
        assertThat(workload.liveValue()).isEmpty();
    }

    @Test
    void inheritedPruningNeverEmptiesAnApplicationThatMovesToAnEmptyFolder() {
        deploy(PRUNING).apply().succeeded();
        workload.repository().commit(Map.of("other/README.md", "No manifests."));

        String failure = ManifestRun.given(
                        workload.manifest("", "main", PRUNING).replace("path: app", "path: other"))
                .deploying()
                .apply()
                .failure();

        assertThat(failure).contains("allowEmpty");
        assertThat(workload.liveValue()).isEqualTo("1");
    }

    @Test
    void allowEmptyLetsItPruneEverything() {
        ManifestRun deploy = deploy("syncPolicy: {automated: {prune: true, allowEmpty: true}}");
        deploy.apply().succeeded();
        empty();

        deploy.apply().succeeded();

        assertThat(workload.liveValue()).isEmpty();
    }

    @Test
    void pruningIsNotInheritedInAWindowThatStopsAutoSync() {
        String spec = PRUNING + ", project: " + workload.name();
        workload.commit("old.yaml", Manifests.configMap("old", "x"));
        ManifestRun.given(
                        Manifests.project(workload.name(), Manifests.OPEN_PROJECT), workload.manifest("", "main", spec))
                .deploying()
                .apply()
                .succeeded();
        ManifestRun.given(
                        Manifests.project(
                                workload.name(),
                                Manifests.OPEN_PROJECT
                                        + ", syncWindows: [{kind: deny, schedule: '* * * * *', duration: 1h, applications: ['*'], manualSync: true}]"))
                .apply()
                .succeeded();
        Lab.await(
                "the window was not seen",
                () -> ManifestRun.asAdmin("GET", "applications/" + workload.name() + "/syncwindows", null)
                        .has("activeWindows"));
        workload.commit("old.yaml", "");

        RunResult result = it().sync();

        assertThat(result.failure()).contains("were not pruned", "`syncPrune`");
        assertThat(result.console()).doesNotContain("will be pruned");
        assertThat(workload.has("old")).isTrue();
    }

    @Test
    void aResourceThatRefusesPruningStaysInThePlanAndFailsTheSyncAtOnce() {
        workload.commit("kept.yaml", """
    {apiVersion: v1, kind: ConfigMap,
     metadata: {name: kept, annotations: {argocd.argoproj.io/sync-options: 'Validate=true, Prune=false'}}}
    """);
        deploy("").apply().succeeded();
        workload.commit("kept.yaml", "");

        RunResult result =
                it().with(DeployOption.SYNC_PRUNE, DeployOption.PREVIEW).sync();

        Change change = result.report().changes().get(0);
        assertThat(change.notes())
                .contains("ConfigMap " + workload.name()
                        + "/kept is no longer in the source, and stays: it has Prune=false.");
        assertThat(change.resources()).extracting(Change::action).containsExactly(Change.Action.NONE);
        assertThat(result.failure()).startsWith("Application").contains("Prune=false", "/kept");
        assertThat(workload.has("kept")).isTrue();
    }
}
