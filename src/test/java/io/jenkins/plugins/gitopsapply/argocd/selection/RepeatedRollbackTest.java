package io.jenkins.plugins.gitopsapply.argocd.selection;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Chart;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.SelectionRun;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a rollback leaves behind, and what later runs make of it. */
class RepeatedRollbackTest {
    private final Workload workload = new Workload();

    private SelectionRun it() {
        return SelectionRun.named(workload.name());
    }

    private ManifestRun sync() {
        return ManifestRun.given(workload.manifest()).with(DeployOption.SYNC);
    }

    private String targetRevision() {
        return Json.text(Cluster.application(workload.name()), "/spec/source/targetRevision");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Updated Application", "but Progressing"})
    void runAgainItFinishesTheSameRollback(String moment) {
        String good = workload.commit("web.yaml", Manifests.deployment("web"));
        sync().apply().succeeded();
        workload.set("2");
        sync().apply().succeeded();
        it().when(moment, Thread.currentThread()::interrupt).rollBack();
        assertThat(Thread.interrupted()).isTrue();
        workload.rollOut("web");

        it().rollBack().succeeded();
        RunResult third = it().rollBack();

        assertThat(third.succeeded().changed()).isFalse();
        assertThat(third.console()).contains("It is already rolled back to " + good.substring(0, 7));
        assertThat(targetRevision()).isEqualTo(good);
        assertThat(workload.liveValue()).isEqualTo("1");
    }

    @Test
    void laterPlansWarnOfThePinAndOfAReturnToWhatWasRolledBack() {
        String good = Chart.in(workload).head();
        sync().apply().succeeded();
        String bad = workload.commit("values.yaml", "{value: '2', ready: true}");
        sync().apply().succeeded();
        it().rollBack().succeeded();

        String pin = "A rollback pinned Application \"" + workload.name() + "\" at " + good.substring(0, 7);
        assertThat(Chart.set(workload, "other", "x").plan().succeeded().warnings())
                .singleElement()
                .asString()
                .startsWith(pin)
                .contains("sets `revision` to main");
        assertThat(it().planning().sync().succeeded().warnings())
                .singleElement()
                .asString()
                .startsWith(pin);

        String returns = "returns to " + bad.substring(0, 7) + ", a release that was rolled back";
        assertThat(it().planning().rollBack(1L, null).succeeded().warnings())
                .singleElement()
                .asString()
                .contains(returns);
        assertThat(ManifestRun.given(workload.manifest("", bad, ""))
                        .plan()
                        .succeeded()
                        .warnings())
                .singleElement()
                .asString()
                .contains(returns);
        assertThat(sync().plan().succeeded().warnings())
                .singleElement()
                .asString()
                .contains("rolled back from " + bad.substring(0, 7));
    }

    @Test
    void aReleaseAfterARollbackCanBeRolledBackToo() {
        Chart.in(workload);
        sync().apply().succeeded();
        Chart.set(workload, "value", "2").deploying().apply().succeeded();
        it().rollBack().succeeded();
        Chart.set(workload, "value", "3").deploying().apply().succeeded();

        it().rollBack().succeeded();

        assertThat(workload.liveValue()).isEqualTo("1");
    }
}
