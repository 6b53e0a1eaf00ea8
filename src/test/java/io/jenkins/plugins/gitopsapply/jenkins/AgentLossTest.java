package io.jenkins.plugins.gitopsapply.jenkins;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import hudson.EnvVars;
import hudson.FilePath;
import hudson.model.FreeStyleBuild;
import hudson.model.Result;
import hudson.model.Run;
import hudson.model.TaskListener;
import hudson.slaves.DumbSlave;
import io.jenkins.plugins.gitopsapply.ArgumentNames;
import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.jenkins.freestyle.ApplicationBuilder;
import io.jenkins.plugins.gitopsapply.jenkins.freestyle.ProjectBuilder;
import io.jenkins.plugins.gitopsapply.jenkins.freestyle.WaitBuilder;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Gate;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.jenkins.steps.ApplicationStep;
import io.jenkins.plugins.gitopsapply.jenkins.steps.ProjectStep;
import io.jenkins.plugins.gitopsapply.jenkins.wait.WaitStep;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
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

    private static FreeStyleBuild startWait(Controller jenkins, String label, Workload workload) throws Exception {
        var step = new WaitStep();
        step.setName(new String[] {workload.name()});
        step.setTimeout("100s");
        FreeStyleBuild build = Controller.start(jenkins.freestyle(label, new WaitBuilder(step)));
        jenkins.rule().waitForMessage("Progressing", build);
        return build;
    }

    private static void assertUnknownWrites(Run<?, ?> build) throws IOException {
        JsonNode report = Controller.report(build);
        assertThat(List.of(Json.text(report, "/outcome"), Json.text(report, "/summary")))
                .containsExactly("failed", "1 to create (unknown what was written)");
        assertThat(Json.text(report, "/changes/0/status")).isEqualTo("unknown");
    }

    @Test
    void aFreestyleBuildReportsWhatItWroteOrThatThisIsUnknown(Controller jenkins) throws Exception {
        String label = Lab.unique("fragile");
        DumbSlave agent = Controller.addAgent(jenkins.rule(), label);
        var workload = new Workload();
        workload.commit("web.yaml", Manifests.deployment("web"));
        try (var relay = new FaultyRelay();
                var write = new Gate()) {
            relay.before("POST /api/v1/projects", write);
            var create = new ProjectStep();
            create.setName(label);
            create.setDescription("x");
            create.setServerUrl(relay.url());
            create.setCredentialsId("token");
            FreeStyleBuild writing = Controller.start(jenkins.freestyle(label, new ProjectBuilder(create)));
            write.awaitArrival();
            assertThat(Controller.filesWith("1 to create (unknown what was written)", writing.getRootDir()))
                    .as("what Jenkins would find after a crash")
                    .anyMatch(file -> file.endsWith("build.xml"))
                    .anyMatch(file -> file.endsWith("report.json"));
            var deploy = new ApplicationStep();
            deploy.setYaml(workload.manifest());
            deploy.setSync(true);
            deploy.setWait(true);
            FreeStyleBuild waiting = Controller.start(jenkins.freestyle(label, new ApplicationBuilder(deploy)));
            jenkins.rule().waitForMessage("but Progressing", waiting);
            FreeStyleBuild orphaned = startWait(jenkins, label, workload);

            kill(agent);

            assertUnknownWrites(jenkins.ends(Result.FAILURE, writing));
            jenkins.rule().waitForMessage("Retrying: The build's agent cannot be reached", waiting);
            requireNonNull(waiting.getExecutor()).interrupt();
            JsonNode report = Controller.report(jenkins.ends(Result.ABORTED, waiting));
            assertThat(Json.text(report, "/changes/0/status")).isEqualTo("done");
            assertThat(report.path("error").toString()).contains("may still be running");

            jenkins.rule().jenkins.removeNode(agent);
            jenkins.rule()
                    .assertLogContains(
                            "ERROR: The build's agent has been removed", jenkins.ends(Result.FAILURE, orphaned));
        }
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
        FreeStyleBuild freestyle = startWait(jenkins, label, workload);
        WorkflowRun expiring =
                jenkins.start("node('%s') { argocdSync name: '%s', timeout: '15s' }".formatted(label, workload.name()));
        rule.waitForMessage("but Progressing", expiring);

        try (var relay = new FaultyRelay();
                var write = new Gate()) {
            relay.before("POST /api/v1/projects", write);
            WorkflowJob writing = jenkins.job(
                    "node('%s') { argocdProject name: '%1$s', description: 'x', serverUrl: '%s', credentialsId: 'token' }"
                            .formatted(label, relay.url()));
            WorkflowRun first = requireNonNull(writing.scheduleBuild2(0)).waitForStart();
            write.awaitArrival();

            kill(agent);
            write.open();

            rule.assertBuildStatus(Result.FAILURE, rule.waitForCompletion(first));
            assertThat(JenkinsRule.getLog(first)).contains("ERROR: The build's agent cannot be reached");
            assertUnknownWrites(first);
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
        assertThat(Json.text(Controller.report(rule.waitForCompletion(freestyle)), "/outcome"))
                .isEqualTo("succeeded");
        rule.jenkins.removeNode(agent);
    }

    private record ProcessId() implements ControllerToAgentCallable<Long, IOException> {
        @Override
        public Long call() {
            return ProcessHandle.current().pid();
        }
    }

    @Test
    void aTaskThatCannotBeSentIsNotTakenForALostAgentAndShowsNoSecret(Controller jenkins) throws Exception {
        FilePath remote =
                requireNonNull(jenkins.rule().jenkins.getNode("remote")).getRootPath();
        var build = new BuildContext(
                jenkins.succeeds("echo 'any'"),
                TaskListener.NULL,
                remote,
                new EnvVars(),
                List.of("planted"),
                ArgumentNames.PIPELINE,
                false);
        var unserializable = new Object();
        try (RunLog log = build.console()) {
            var context = RunContext.starting(RunOptions.of(RunAction.PLAN, Duration.ofMinutes(1)), log);

            assertThatThrownBy(
                            () -> AgentDispatcher.run(build, context, String.class, there -> unserializable.toString()))
                    .isInstanceOfSatisfying(
                            Failure.class,
                            failure -> assertThat(failure.explanation().code()).isEqualTo(ErrorCode.UNEXPECTED))
                    .hasMessageNotContaining("planted");
        }
    }
}
