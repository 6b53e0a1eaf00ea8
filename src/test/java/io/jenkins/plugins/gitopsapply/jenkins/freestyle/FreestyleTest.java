package io.jenkins.plugins.gitopsapply.jenkins.freestyle;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import hudson.model.FreeStyleBuild;
import hudson.model.FreeStyleProject;
import hudson.model.Label;
import hudson.model.ParametersDefinitionProperty;
import hudson.model.Result;
import hudson.model.StringParameterDefinition;
import hudson.tasks.Builder;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.jenkins.steps.ApplicationStep;
import io.jenkins.plugins.gitopsapply.jenkins.steps.ApplyStep;
import io.jenkins.plugins.gitopsapply.jenkins.steps.ProjectStep;
import io.jenkins.plugins.gitopsapply.jenkins.steps.SyncStep;
import io.jenkins.plugins.gitopsapply.jenkins.token.KeepTokenStep;
import io.jenkins.plugins.gitopsapply.jenkins.token.TokenWrapper;
import io.jenkins.plugins.gitopsapply.jenkins.token.WithTokenStep;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.jvnet.hudson.test.JenkinsRule;
import org.yaml.snakeyaml.Yaml;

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
                        "\"Variables\" uses $BRANHC, which is empty or not set in this build",
                        jenkins.rule().buildAndAssertStatus(Result.FAILURE, job("$BRANHC")));
        jenkins.rule()
                .assertLogContains(
                        "\"Variables\" uses $EMPTY, which is empty",
                        jenkins.rule().buildAndAssertStatus(Result.FAILURE, job("$EMPTY")));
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

    private String failure(Builder step) throws Exception {
        return JenkinsRule.getLog(
                jenkins.rule().buildAndAssertStatus(Result.FAILURE, jenkins.freestyle("remote", step)));
    }

    @Test
    void aMessageNamesAnArgumentByItsLabelInTheForm() throws Exception {
        var beforeTheRun = new ProjectStep();
        beforeTheRun.setTimeout("soon");
        var onTheController = new ProjectStep();
        var onTheAgent = new ApplyStep();
        onTheAgent.setYaml(workload.manifest());
        onTheAgent.setPrune(true);
        var token = new WithTokenStep();
        token.setAccount("ci");
        token.setInsecure(true);
        FreeStyleProject wrapped = jenkins.rule().createFreeStyleProject(Lab.unique("freestyle"));
        wrapped.getBuildWrappersList().add(new TokenWrapper(token));

        assertThat(failure(new ProjectBuilder(beforeTheRun))).contains("ERROR: \"Timeout\"");
        assertThat(failure(new ProjectBuilder(onTheController))).contains("one of \"File\", \"YAML\" and \"Name\"");
        assertThat(failure(new ApplyBuilder(onTheAgent)))
                .contains("\"Prune objects that this owner no longer declares\"", "\"Owner\"")
                .doesNotContain("`");
        assertThat(failure(new TokenBuilder(new KeepTokenStep("any", "soon")))).contains("ERROR: \"Expires in\"");
        jenkins.rule()
                .assertLogContains(
                        "\"Do not check the server's certificate\" cannot change a named server",
                        jenkins.rule().buildAndAssertStatus(Result.FAILURE, wrapped));
    }

    @Test
    void aSyncThatWouldLeaveResourcesNamesItsOwnArgumentForPruning() throws Exception {
        workload.commit("old.yaml", Manifests.configMap("old", "x"));
        ManifestRun.given(workload.manifest()).deploying().apply().succeeded();
        workload.commit("old.yaml", Manifests.configMap("renamed", "x"));
        var step = new SyncStep();
        step.setName(new String[] {workload.name()});

        assertThat(failure(new SyncBuilder(step))).contains("\"Prune\"").doesNotContain("syncPrune");
        assertThat(jenkins.fails("argocdSync name: '" + workload.name() + "'"))
                .contains("`prune`")
                .doesNotContain("syncPrune");
    }

    @Test
    void refusesABuildVariableInASpecThatArgoCdWouldMakeEmpty() throws Exception {
        var step = new ApplicationStep();
        step.setName(workload.name());
        step.setSpec(new Yaml()
                .load(
                        "{destination: {name: in-cluster}, source: {repoURL: '%s', path: app, kustomize: {images: ['web:$BUILD_NUMBER']}}}"
                                .formatted(workload.repository().url())));

        assertThat(failure(new ApplicationBuilder(step))).contains("has $BUILD_NUMBER", "pass it with \"Variables\"");
        assertThat(Cluster.application(workload.name()).isMissingNode()).isTrue();
    }
}
