package io.jenkins.plugins.gitopsapply.jenkins;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import hudson.model.Result;
import hudson.model.Run;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.jenkins.freestyle.ProjectBuilder;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Gate;
import io.jenkins.plugins.gitopsapply.jenkins.harness.ScriptedCredential;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.jenkins.pages.ReportEntry;
import io.jenkins.plugins.gitopsapply.jenkins.pages.ReportsAction;
import io.jenkins.plugins.gitopsapply.jenkins.steps.ProjectStep;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.run.RunPhase;
import io.jenkins.plugins.gitopsapply.run.RunState;
import java.nio.file.Files;
import java.util.List;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.jupiter.api.Test;
import org.jvnet.hudson.test.JenkinsRule;

/** A fault on the controller neither hangs a step nor hides how it went. */
@SharedJenkins
class OutcomeTest {
    private final Controller jenkins;
    private final String name = Lab.unique("outcome");

    OutcomeTest(Controller jenkins) {
        this.jenkins = jenkins;
    }

    @Test
    void aReportThatCannotBeArchivedIsAWarningBesideTheOutcome() throws Exception {
        WorkflowRun build = jenkins.start("""
                input 'Go on?'
                def result = argocdProject name: '%s', description: 'x'
                echo "${result.outcome} ${result.changes[0].status}: ${result.warnings[0]}"
                argocdProject name: '%1$s', spec: [descripton: 'x']""".formatted(name));
        jenkins.rule().waitForMessage("Proceed or Abort", build);
        Files.createFile(build.getRootDir().toPath().resolve("archive"));
        Controller.approve(build);

        assertThat(JenkinsRule.getLog(jenkins.ends(Result.FAILURE, build)))
                .contains("succeeded done: The report could not be archived", "Did you mean \"description\"?")
                .doesNotContain("\tat ");
        assertThat(ReportsAction.of(build).getRuns())
                .extracting(ReportEntry::getOutcome)
                .containsExactly("succeeded", "failed");
    }

    @Test
    void anErrorEndsTheStepWithAReport() throws Exception {
        Runnable fault = () -> {
            throw new StackOverflowError("planted");
        };
        var step = new ProjectStep();
        step.setName(name);
        step.setDescription("x");
        step.setCredentialsId(ScriptedCredential.add(fault));
        String script = "argocdProject name: '%s', description: 'x', credentialsId: '%s'"
                .formatted(name, ScriptedCredential.add(fault));

        for (Run<?, ?> build : List.of(
                jenkins.ends(Result.FAILURE, jenkins.start(script)),
                jenkins.rule()
                        .buildAndAssertStatus(Result.FAILURE, jenkins.freestyle("remote", new ProjectBuilder(step))))) {
            assertThat(Json.text(Controller.report(build), "/error/cause")).contains("StackOverflowError: planted");
        }
    }

    @Test
    void thePlanIsOnDiskBeforeTheFirstWrite() throws Exception {
        try (var relay = new FaultyRelay();
                var write = new Gate()) {
            relay.before("POST /api/v1/projects", write);
            WorkflowRun build =
                    jenkins.start("argocdProject name: '%s', description: 'x', serverUrl: '%s', credentialsId: 'token'"
                            .formatted(name, relay.url()));
            write.awaitArrival();

            String program = Files.readString(build.getRootDir().toPath().resolve("program.dat"), ISO_8859_1);
            write.open();

            RunState stored = Json.convert(
                    new ObjectMapper().readTree(program.substring(program.indexOf("{\"phase\":"))), RunState.class);
            assertThat(stored.phase()).isEqualTo(RunPhase.WRITE);
            assertThat(stored.report().changes())
                    .extracting(change -> change.subject().name())
                    .containsExactly(name);
            jenkins.ends(Result.SUCCESS, build);
        }
    }
}
