package io.jenkins.plugins.gitopsapply.argocd.preview;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Chart;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.SelectionRun;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.selection.SyncRequest;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.report.Report;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a digest binds when the plan cannot name the commit. */
class ApprovalTest {
    private final Workload workload = new Workload();

    private ManifestRun release() {
        return ManifestRun.given(workload.manifest("", "main", "")).deploying();
    }

    /** Leaves the application at a commit, with a later one on the branch. */
    private void deployFirstCommit() {
        ManifestRun.given(workload.manifest("", workload.head(), ""))
                .deploying()
                .apply()
                .succeeded();
        workload.set("2");
    }

    @ParameterizedTest
    @EnumSource(names = {"PREVIEW", "PREVIEW_BY_COPY"})
    void aPushAfterThePreviewIsRefusedAlsoByAnApplyThatAsksForNone(DeployOption preview) {
        if (preview == DeployOption.PREVIEW) {
            assumeRenderedAnew();
        }
        deployFirstCommit();
        Report stale = release().with(preview).plan().succeeded();
        workload.set("3");

        assertThat(release().expecting(stale).apply().failure())
                .contains("the source of Application \"" + workload.name() + "\" has changed since its preview");
        assertThat(Json.text(Cluster.application(workload.name()), "/spec/source/targetRevision"))
                .isNotEqualTo("main");

        Report approved = release().with(preview).plan().succeeded();
        release().expecting(approved).apply().succeeded();
        assertThat(workload.liveValue()).isEqualTo("3");
        assertThat(release().expecting(approved).apply().succeeded().changed()).isFalse();
    }

    @ParameterizedTest
    @EnumSource(names = {"PREVIEW", "PREVIEW_BY_COPY"})
    void aPushDuringTheApplyIsNotDeployed(DeployOption preview) {
        deployFirstCommit();
        Report approved = release().with(preview).plan().succeeded();

        RunResult result = release()
                .expecting(approved)
                .when("Plan:", () -> workload.set("3"))
                .apply();

        assertThat(result.failure()).contains("was superseded");
        assertThat(workload.liveValue()).isNotEqualTo("3");
    }

    @Test
    void aSyncToABranchIsBoundTheSameWay() {
        assumeRenderedAnew();
        deployFirstCommit();
        var branch = new SyncRequest("main", List.of(), List.of(), false, false);
        Report stale = SelectionRun.named(workload.name())
                .with(DeployOption.PREVIEW)
                .planning()
                .sync(branch)
                .succeeded();
        workload.set("3");

        assertThat(SelectionRun.named(workload.name())
                        .expecting(stale)
                        .sync(branch)
                        .failure())
                .contains("has changed since its preview");
        assertThat(workload.liveValue()).isEqualTo("1");
    }

    @Test
    void aPlanWithoutAPreviewSaysThatItIsNotBindingAndItsDigestStillWorks() {
        deployFirstCommit();
        RunResult plan = release().plan();
        assertThat(plan.console()).contains("This plan is not binding");

        release().with(DeployOption.PREVIEW).expecting(plan.succeeded()).apply().succeeded();

        assertThat(workload.liveValue()).isEqualTo("2");
    }

    @Test
    void aChartThatNeverRendersTheSameTwiceCanStillBeApproved() {
        assumeRenderedAnew();
        Chart.in(workload);
        workload.commit(
                "templates/random.yaml",
                Manifests.configMap("random", "{{ randAlpha 20 }}").replace("{apiVersion", "---\n{apiVersion"));
        ManifestRun.given(workload.manifest("", workload.head(), "")).apply().succeeded();
        ManifestRun sync = ManifestRun.given(workload.manifest()).with(DeployOption.PREVIEW, DeployOption.SYNC);

        RunResult plan = sync.plan();

        assertThat(plan.console()).contains("This plan is not binding");
        sync.expecting(plan.succeeded()).apply().succeeded();
    }

    private static void assumeRenderedAnew() {
        assumeTrue(ManifestRun.atLeast(3, 2), "Argo CD 3.1 renders from its cache, whatever it is asked.");
    }
}
