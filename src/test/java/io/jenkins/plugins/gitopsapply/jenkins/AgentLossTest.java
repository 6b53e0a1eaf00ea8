package io.jenkins.plugins.gitopsapply.jenkins;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import hudson.model.Result;
import hudson.slaves.DumbSlave;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import jenkins.agents.ControllerToAgentCallable;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.jupiter.api.Test;
import org.jvnet.hudson.test.JenkinsRule;

@SharedJenkins
class AgentLossTest {
    private static void kill(DumbSlave agent) throws Exception {
        long pid = requireNonNull(agent.getChannel()).call(new ProcessId());
        ProcessHandle.of(pid).orElseThrow().destroyForcibly();
        Lab.await("it stayed online", () -> requireNonNull(agent.toComputer()).isOffline());
    }

    @Test
    void aWriteFailsClearlyAndAWaitGoesOnOrEndsAtItsDeadline(Controller jenkins) throws Exception {
        JenkinsRule rule = jenkins.rule();
        String label = Lab.unique("fragile");
        DumbSlave agent = Controller.addAgent(rule, label);

        var workload = new Workload();
        workload.commit("web.yaml", Manifests.deployment("web"));
        WorkflowRun waiting = jenkins.start("node('%s') { argocdApplication yaml: %s, sync: true, wait: true }"
                .formatted(label, Controller.quote(workload.manifest())));
        rule.waitForMessage("but Progressing", waiting);
        WorkflowRun expiring =
                jenkins.start("node('%s') { argocdSync name: '%s', timeout: '15s' }".formatted(label, workload.name()));
        rule.waitForMessage("but Progressing", expiring);

        try (var relay = new FaultyRelay()) {
            var reached = new CompletableFuture<Boolean>();
            var lost = new CompletableFuture<Boolean>();
            relay.before("POST /api/v1/projects", () -> {
                reached.complete(true);
                lost.join();
            });
            WorkflowJob writing = jenkins.job(
                    "node('%s') { argocdProject name: '%1$s', description: 'x', serverUrl: '%s', credentialsId: 'token' }"
                            .formatted(label, relay.url()));
            WorkflowRun first = requireNonNull(writing.scheduleBuild2(0)).waitForStart();
            reached.get(2, TimeUnit.MINUTES);

            kill(agent);
            lost.complete(true);

            rule.assertBuildStatus(Result.FAILURE, rule.waitForCompletion(first));
            assertThat(JenkinsRule.getLog(first)).contains("ERROR: The build's agent cannot be reached");
            assertThat(Json.text(Controller.report(first), "/outcome")).isEqualTo("failed");
            rule.assertBuildStatus(Result.FAILURE, rule.waitForCompletion(expiring));
            assertThat(JenkinsRule.getLog(expiring))
                    .contains(
                            "ERROR: Timed out after 15s: The build's agent cannot be reached",
                            "Last seen: Application");

            requireNonNull(agent.toComputer()).connect(false).get();
            workload.rollOut("web");

            rule.assertLogContains("Plan: no changes", rule.buildAndAssertSuccess(writing));
        }
        rule.assertLogContains("and Healthy", rule.assertBuildStatusSuccess(rule.waitForCompletion(waiting)));
        rule.jenkins.removeNode(agent);
    }

    private record ProcessId() implements ControllerToAgentCallable<Long, IOException> {
        @Override
        public Long call() {
            return ProcessHandle.current().pid();
        }
    }
}
