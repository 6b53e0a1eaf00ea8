package io.jenkins.plugins.gitopsapply.jenkins;

import static org.assertj.core.api.Assertions.assertThat;

import hudson.model.Result;
import io.jenkins.plugins.gitopsapply.argocd.Chart;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Gate;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import java.util.stream.Stream;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.jupiter.api.Test;

/** The rollbacks reach Argo CD by another address than the build that competes with them. */
@SharedJenkins
class ResourceLocksTest {
    private final Controller jenkins;
    private final Workload workload = Chart.in(new Workload());

    ResourceLocksTest(Controller jenkins) {
        this.jenkins = jenkins;
    }

    private void holdTheNextWrite(FaultyRelay relay, Gate held) {
        Stream.of("PUT", "PATCH")
                .forEach(method -> relay.before(method + " /api/v1/applications/" + workload.name(), held));
    }

    private void deployAGoodRelease() {
        ManifestRun.given(workload.manifest("labels: {set: " + workload.name() + "}", "main", ""))
                .deploying()
                .apply()
                .succeeded();
    }

    /** Sets a parameter in another build while the rollback's write is held, and checks that both changes are kept. */
    private void competeWith(WorkflowRun rollback, Gate held) throws Exception {
        held.awaitArrival();
        WorkflowRun other = jenkins.start(
                "argocdApplication name: '%s', helmParameters: [other: 'kept']".formatted(workload.name()));
        jenkins.rule().waitForMessage("Waiting for a lock: " + rollback.getFullDisplayName(), other);
        held.open();
        jenkins.ends(Result.SUCCESS, other);
        jenkins.rule().waitForCompletion(rollback);

        assertThat(Cluster.application(workload.name()).at("/spec/source/helm/parameters"))
                .isEqualTo(Cluster.tree("[{name: other, value: kept}]"));
    }

    @Test
    void aRollbackBySelectorHoldsTheLockOfWhatItMatches() throws Exception {
        deployAGoodRelease();
        Chart.set(workload, "value", "2").deploying().apply().succeeded();
        try (var relay = new FaultyRelay();
                var held = new Gate()) {
            holdTheNextWrite(relay, held);
            WorkflowRun rollback = jenkins.start(
                    "node('remote') { argocdRollback selector: 'set=%s', serverUrl: '%s', credentialsId: 'token' }"
                            .formatted(workload.name(), relay.url()));

            competeWith(rollback, held);
        }
    }

    @Test
    void anAgentThatCannotNameTheLocksSaysWhy() throws Exception {
        assertThat(jenkins.fails(
                        "node('remote') { argocdRollback selector: 'set=%s-none' }".formatted(workload.name())))
                .contains("set=" + workload.name() + "-none")
                .doesNotContain("cannot be reached", "It is unknown");
    }

    @Test
    void aRollbackOnFailureHoldsTheLockWhileItWrites() throws Exception {
        deployAGoodRelease();
        workload.commit("templates/hook.yaml", Manifests.hook("smoke", "PostSync"));
        try (var relay = new FaultyRelay();
                var held = new Gate()) {
            WorkflowRun deploy = jenkins.start("""
                    node('remote') {
                      argocdApplication name: '%s', helmParameters: [value: 2], sync: true, wait: true, rollbackOnFailure: true,
                          serverUrl: '%s', credentialsId: 'token'
                    }""".formatted(workload.name(), relay.url()));
            jenkins.rule().waitForMessage("waiting for completion of hook", deploy);
            holdTheNextWrite(relay, held);
            workload.failJob("smoke", "exit 1");

            competeWith(deploy, held);
        }
    }
}
