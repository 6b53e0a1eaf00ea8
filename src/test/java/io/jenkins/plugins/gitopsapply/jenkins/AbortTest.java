package io.jenkins.plugins.gitopsapply.jenkins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import hudson.model.Result;
import hudson.model.TaskListener;
import io.jenkins.plugins.gitopsapply.ArgumentNames;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.jenkins.console.BuildConsole;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Gate;
import io.jenkins.plugins.gitopsapply.jenkins.harness.ScriptedCredential;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.jenkins.pages.ReportsAction;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.AgentTask;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.time.Duration;
import java.util.List;
import jenkins.util.Timer;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

/** One test here keeps Jenkins' timer from everyone. */
@Isolated
@SharedJenkins
class AbortTest {
    /** The size of Jenkins' timer pool. */
    private static final int TIMER_THREADS = 10;

    private final Controller jenkins;
    private final String name = Lab.unique("aborted");

    AbortTest(Controller jenkins) {
        this.jenkins = jenkins;
    }

    private void assertAbortedOnceWithoutAWrite(WorkflowRun build) throws Exception {
        assertThat(Cluster.project(name).isMissingNode()).isTrue();
        assertThat(ReportsAction.of(build).getRuns()).hasSize(1);
        JsonNode report = Controller.report(build);
        assertThat(Json.text(report, "/outcome")).isEqualTo("aborted");
        assertThat(report.path("writesUnknown").asBoolean()).isFalse();
    }

    @Test
    void aFailFastSiblingEndsTheStepWhileJenkinsTimerIsBusy() throws Exception {
        try (var relay = new FaultyRelay();
                var timer = new Gate();
                var contact = new Gate()) {
            relay.before("GET /api/version", contact);
            for (int i = 0; i < TIMER_THREADS; i++) {
                Timer.get().execute(timer);
            }
            WorkflowRun build = jenkins.start("""
                    try {
                      parallel failFast: true,
                          deploy: { argocdProject name: '%s', description: 'x', serverUrl: '%s', credentialsId: 'token' },
                          test: { error 'broken' }
                    } finally {
                      echo 'both have ended'
                    }""".formatted(name, relay.url()));
            jenkins.rule().waitForMessage("both have ended", build);
            contact.open();
            timer.open();

            assertAbortedOnceWithoutAWrite(jenkins.ends(Result.FAILURE, build));
        }
    }

    @Test
    void anAbortHoldsEvenIfACredentialProviderSwallowsItsInterrupt() throws Exception {
        try (var provider = new Gate()) {
            String id = ScriptedCredential.add(() -> {
                provider.run();
                Thread.interrupted();
            });
            WorkflowRun build = jenkins.start("""
                    parallel failFast: true,
                        deploy: { argocdProject name: '%s', description: 'x', credentialsId: '%s' },
                        test: { try { sleep 600 } finally { echo 'both were told' } }
                    """.formatted(name, id));
            provider.awaitArrival();
            jenkins.rule().waitForMessage("Sleeping for", build);
            build.doStop();
            jenkins.rule().waitForMessage("both were told", build);
            provider.open();

            assertAbortedOnceWithoutAWrite(jenkins.ends(Result.ABORTED, build));
        }
    }

    @Test
    void anAbortThatOvertakesItsCallStillStopsIt() {
        Duration timeout = Duration.ofMinutes(1);
        AgentTask<String> write = context -> {
            context.deadline().check("nothing was written");
            return "written";
        };
        var call = new AgentCall(
                name,
                write,
                RunOptions.of(RunAction.APPLY, timeout),
                timeout,
                ArgumentNames.PIPELINE,
                BuildConsole.of(TaskListener.NULL),
                List.of());

        new AgentCall.Abort(name).call();

        assertThatThrownBy(call::call).isInstanceOf(Deadline.Aborted.class);
        assertThat(Thread.interrupted()).isFalse();
    }
}
