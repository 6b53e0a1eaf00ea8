package io.jenkins.plugins.gitopsapply.argocd;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.kind.Settings;
import io.jenkins.plugins.gitopsapply.argocd.promotion.SyncRequest;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Result;
import io.jenkins.plugins.gitopsapply.report.Report;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a digest binds when the plan cannot name the commit. */
class ApprovalTest {
    private final Workload workload = new Workload();

    private Argo release() {
        return Argo.given(workload.manifest("", "main", "")).deploying();
    }

    /** Leaves the application at a commit, with a later one on the branch. */
    private void deployFirstCommit() {
        Argo.given(workload.manifest("", workload.head(), ""))
                .deploying()
                .apply()
                .succeeded();
        workload.set("2");
    }

    @ParameterizedTest
    @EnumSource(names = {"PREVIEW", "PREVIEW_BY_COPY"})
    void aPushAfterThePreviewIsRefusedAlsoByAnApplyThatAsksForNone(Settings.Switch preview) {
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
    void aPushDuringTheApplyIsNotDeployed(Settings.Switch preview) {
        deployFirstCommit();
        Report approved = release().with(preview).plan().succeeded();

        Result result = release()
                .expecting(approved)
                .when("Plan:", () -> workload.set("3"))
                .apply();

        assertThat(result.failure()).contains("was superseded");
        assertThat(workload.liveValue()).isNotEqualTo("3");
    }

    @Test
    void aSyncToABranchIsBoundTheSameWay() {
        deployFirstCommit();
        var branch = new SyncRequest("main", List.of(), List.of(), false, false);
        Report stale = Selected.named(workload.name())
                .with(Settings.Switch.PREVIEW)
                .planning()
                .sync(branch)
                .succeeded();
        workload.set("3");

        assertThat(Selected.named(workload.name()).expecting(stale).sync(branch).failure())
                .contains("has changed since its preview");
        assertThat(workload.liveValue()).isEqualTo("1");
    }

    @Test
    void aPlanWithoutAPreviewSaysThatItIsNotBindingAndItsDigestStillWorks() {
        deployFirstCommit();
        Result plan = release().plan();
        assertThat(plan.console()).contains("This plan is not binding");

        release()
                .with(Settings.Switch.PREVIEW)
                .expecting(plan.succeeded())
                .apply()
                .succeeded();

        assertThat(workload.liveValue()).isEqualTo("2");
    }

    @Test
    void aChartThatNeverRendersTheSameTwiceCanStillBeApproved() {
        Chart.in(workload);
        workload.commit(
                "templates/random.yaml",
                Manifests.configMap("random", "{{ randAlpha 20 }}").replace("{apiVersion", "---\n{apiVersion"));
        Argo.given(workload.manifest("", workload.head(), "")).apply().succeeded();
        Argo sync = Argo.given(workload.manifest()).with(Settings.Switch.PREVIEW, Settings.Switch.SYNC);

        Result plan = sync.plan();

        assertThat(plan.console()).contains("This plan is not binding");
        sync.expecting(plan.succeeded()).apply().succeeded();
    }
}
