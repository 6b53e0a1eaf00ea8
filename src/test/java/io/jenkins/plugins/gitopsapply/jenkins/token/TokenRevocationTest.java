package io.jenkins.plugins.gitopsapply.jenkins.token;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import hudson.model.Computer;
import hudson.model.Result;
import hudson.model.TaskListener;
import hudson.slaves.DumbSlave;
import hudson.slaves.OfflineCause;
import io.jenkins.plugins.gitopsapply.argocd.token.Roles;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Gate;
import io.jenkins.plugins.gitopsapply.jenkins.harness.ScriptedCredential;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.util.concurrent.atomic.AtomicInteger;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.jupiter.api.Test;
import org.jvnet.hudson.test.JenkinsRule;

/** No token outlives its block, whatever happens around it. */
@SharedJenkins
class TokenRevocationTest {
    private final Controller jenkins;
    private final String project = Roles.newProject("ci");

    TokenRevocationTest(Controller jenkins) {
        this.jenkins = jenkins;
    }

    private String block(String arguments, String body) {
        return "withArgocdToken(project: '%s', role: 'ci', %s) { %s }".formatted(project, arguments, body);
    }

    private WorkflowRun pausedWithToken(String script) throws Exception {
        WorkflowRun build = jenkins.start(script);
        jenkins.rule().waitForMessage("Proceed or Abort", build);
        assertThat(Roles.ids(project, "ci")).hasSize(1);
        return build;
    }

    @Test
    void anOutageAsTheBlockEndsIsWaitedOut() throws Exception {
        try (var relay = new FaultyRelay()) {
            WorkflowRun build =
                    pausedWithToken(block("serverUrl: '" + relay.url() + "', credentialsId: 'token'", "input 'End?'"));
            // The pauses between this many requests are longer than a first contact waits.
            var refusals = new AtomicInteger(8);
            relay.answerAllWhile(() -> refusals.getAndDecrement() > 0, 503);

            Controller.approve(build);

            assertThat(JenkinsRule.getLog(jenkins.ends(Result.SUCCESS, build))).contains("503", "Revoked the token");
            assertThat(Roles.ids(project, "ci")).isEmpty();
        }
    }

    @Test
    void anAgentThatIsAwayAsTheBlockEndsIsWaitedFor() throws Exception {
        String label = Lab.unique("away");
        DumbSlave agent = Controller.addAgent(jenkins.rule(), label);
        Computer computer = requireNonNull(agent.toComputer());
        WorkflowRun build = pausedWithToken("node('" + label + "') { " + block("server: 'lab'", "input 'End?'") + " }");
        computer.disconnect(new OfflineCause.ByCLI("for a moment")).get();

        Controller.approve(build);
        jenkins.rule().waitForMessage("Retrying: The build's agent cannot be reached", build);
        computer.connect(false).get();

        jenkins.ends(Result.SUCCESS, build);
        assertThat(Roles.ids(project, "ci")).isEmpty();
        jenkins.rule().jenkins.removeNode(agent);
    }

    @Test
    void theTokenOfAKilledBuildIsRevokedFromTheControllerButNotThatOfARunningOne() throws Exception {
        WorkflowRun build = pausedWithToken("node('remote') { " + block("server: 'lab'", "input 'End?'") + " }");
        // A new one knows only what is on disk, as after a restart.
        new OpenLeases().execute(TaskListener.NULL);
        assertThat(Roles.ids(project, "ci")).hasSize(1);

        build.doKill();
        jenkins.ends(Result.ABORTED, build);
        new OpenLeases().execute(TaskListener.NULL);

        assertThat(Roles.ids(project, "ci")).isEmpty();
    }

    @Test
    void noTokenIsIssuedAfterAnAbortThatACredentialsProviderSwallows() throws Exception {
        try (var provider = new Gate()) {
            String id = ScriptedCredential.add(() -> {
                provider.run();
                Thread.interrupted();
            });
            WorkflowRun build = jenkins.start("parallel token: { " + block("credentialsId: '" + id + "'", "echo 'ran'")
                    + " }, other: { try { sleep 600 } finally { echo 'both were told' } }");
            provider.awaitArrival();
            jenkins.rule().waitForMessage("Sleeping for", build);
            build.doStop();
            jenkins.rule().waitForMessage("both were told", build);
            provider.open();

            assertThat(JenkinsRule.getLog(jenkins.ends(Result.ABORTED, build))).doesNotContain("Issued the token");
        }
    }

    @Test
    void anErrorOnTheControllerEndsTheStep() throws Exception {
        String id = ScriptedCredential.add(() -> {
            throw new NoClassDefFoundError("a provider's class");
        });

        WorkflowRun build = jenkins.start(block("credentialsId: '" + id + "'", "echo 'ran'"));

        assertThat(JenkinsRule.getLog(jenkins.ends(Result.FAILURE, build))).contains("a provider's class");
    }
}
