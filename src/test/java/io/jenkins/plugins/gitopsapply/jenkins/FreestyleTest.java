package io.jenkins.plugins.gitopsapply.jenkins;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import hudson.model.FreeStyleBuild;
import hudson.model.FreeStyleProject;
import hudson.model.Label;
import hudson.model.ParametersDefinitionProperty;
import hudson.model.Result;
import hudson.model.StringParameterDefinition;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.jenkins.freestyle.ApplicationBuilder;
import io.jenkins.plugins.gitopsapply.jenkins.steps.ApplicationStep;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

@SharedJenkins
class FreestyleTest {
    private final Controller jenkins;
    private final Workload workload = new Workload();

    FreestyleTest(Controller jenkins) {
        this.jenkins = jenkins;
    }

    private FreeStyleProject job(String revision) throws IOException {
        var step = new ApplicationStep();
        step.setYaml(workload.manifest("", "'${REVISION}'", "info: [{name: untouched, value: $JOB_NAME}]"));
        step.setVars(new LinkedHashMap<>(Map.of("REVISION", revision)));
        step.setLabel("$$${JOB_NAME}");
        step.setSync(true);
        step.setWait(true);
        FreeStyleProject job = jenkins.rule().createFreeStyleProject(Lab.unique("freestyle"));
        job.setAssignedLabel(Label.get("remote"));
        job.addProperty(new ParametersDefinitionProperty(
                new StringParameterDefinition("BRANCH", "main"), new StringParameterDefinition("EMPTY", "")));
        job.getBuildersList().add(new ApplicationBuilder(step));
        return job;
    }

    @Test
    void deploysOnAnAgentWithTheBuildsVariables() throws Exception {
        FreeStyleBuild build = jenkins.rule().buildAndAssertSuccess(job("$BRANCH"));
        assertThat(workload.liveValue()).isEqualTo("1");
        assertThat(Json.text(Cluster.application(workload.name()), "/spec/info/0/value"))
                .isEqualTo("$JOB_NAME");
        assertThat(Json.text(Controller.report(build), "/label"))
                .isEqualTo("$" + build.getParent().getName());
    }

    @Test
    void refusesAVariableThatIsUnsetOrBlank() throws Exception {
        jenkins.rule()
                .assertLogContains(
                        "vars uses $BRANHC, which this build does not set",
                        jenkins.rule().buildAndAssertStatus(Result.FAILURE, job("$BRANHC")));
        jenkins.rule().assertLogContains("ERROR: ", jenkins.rule().buildAndAssertStatus(Result.FAILURE, job("$EMPTY")));
        assertThat(Cluster.application(workload.name()).isMissingNode()).isTrue();
    }

    @Test
    void anAbortEndsTheWaitAndLeavesAReport() throws Exception {
        workload.commit("web.yaml", Manifests.deployment("web"));
        FreeStyleBuild build = requireNonNull(job("main").scheduleBuild2(0)).waitForStart();
        jenkins.rule().waitForMessage("but Progressing", build);
        requireNonNull(build.getExecutor()).interrupt();
        jenkins.rule().assertBuildStatus(Result.ABORTED, jenkins.rule().waitForCompletion(build));
        assertThat(Json.text(Controller.report(build), "/outcome")).isEqualTo("aborted");
    }
}
