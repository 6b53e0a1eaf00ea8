package io.jenkins.plugins.gitopsapply.jenkins.steps;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import hudson.model.ParametersAction;
import hudson.model.ParametersDefinitionProperty;
import hudson.model.Result;
import hudson.model.StringParameterDefinition;
import hudson.model.StringParameterValue;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Chart;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jenkinsci.plugins.workflow.cps.SnippetizerTester;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.jupiter.api.Test;
import org.jvnet.hudson.test.JenkinsRule;

@SharedJenkins
class PromotionStepsTest {
    private final Controller jenkins;
    private final Workload workload = new Workload();

    PromotionStepsTest(Controller jenkins) {
        this.jenkins = jenkins;
    }

    @Test
    void theExamplePromotesAnImageAfterApprovalAndRollsBackWhenItFails() throws Exception {
        var staging = new Workload();
        String app = Lab.unique("shop");
        ManifestRun.given(kustomized(staging, app + "-staging"), kustomized(workload, app + "-production"))
                .deploying()
                .apply()
                .succeeded();
        workload.commit("hook.yaml", Manifests.hook("smoke", "PostSync"));
        workload.commit("kustomization.yaml", "resources: [pod.yaml, hook.yaml]");
        WorkflowJob job = jenkins.job(Files.readString(Path.of("examples", "promotion", "Jenkinsfile")));
        job.addProperty(new ParametersDefinitionProperty(
                new StringParameterDefinition("APP"), new StringParameterDefinition("IMAGE")));
        var parameters = new ParametersAction(
                new StringParameterValue("APP", app), new StringParameterValue("IMAGE", "example:2"));

        WorkflowRun build = requireNonNull(job.scheduleBuild2(0, parameters)).waitForStart();
        jenkins.rule().waitForMessage("Proceed or Abort", build);
        assertThat(List.of(image(staging), image(workload))).containsExactly("example:2", "example");
        assertThat(JenkinsRule.getLog(build)).contains("~ update PodTemplate \"" + workload.name() + "/web\"");

        Controller.approve(build);
        jenkins.rule().waitForMessage("waiting for completion of hook", build);
        assertThat(image(workload)).isEqualTo("example:2");

        workload.failJob("smoke", "exit 1");
        jenkins.rule()
                .assertBuildStatus(hudson.model.Result.FAILURE, jenkins.rule().waitForCompletion(build));
        assertThat(JenkinsRule.getLog(build)).contains("(PostSync hook): exit 1", "It was rolled back to");
        assertThat(image(workload)).isEqualTo("example");
    }

    /** A PodTemplate has an image, and needs no kubelet to be healthy. */
    private static String kustomized(Workload workload, String application) {
        workload.commit(
                "pod.yaml",
                "{apiVersion: v1, kind: PodTemplate, metadata: {name: web}, template: {spec: {containers: [{name: main, image: example}]}}}");
        workload.commit("kustomization.yaml", "resources: [pod.yaml]");
        return workload.manifest().replaceFirst(workload.name(), application);
    }

    private static String image(Workload workload) {
        return Json.text(Cluster.get("podtemplates", workload.name(), "web"), "/template/spec/containers/0/image");
    }

    @Test
    void syncsMergesAndRollsBackOnAnAgent() throws Exception {
        ManifestRun.given(Chart.in(workload).manifest()).apply().succeeded();

        WorkflowRun build = jenkins.succeeds("""
                node('remote') {
                  def synced = argocdSync name: '%s', preview: true
                  echo "previewed ${synced.changes[0].preview[0].kind}"
                  argocdApplication name: '%1$s', helmParameters: [value: 2], sync: true
                  argocdApplication name: '%1$s', targetRevision: 'HEAD', destinationNamespace: '%1$s', merge: true
                  argocdRollback name: '%1$s', historyId: 0
                }""".formatted(workload.name()));

        assertThat(JenkinsRule.getLog(build)).contains("previewed ConfigMap", "-        value: \"2\"");
        assertThat(workload.liveValue()).isEqualTo("1");
        assertThat(jenkins.fails("argocdApplication name: 'web', image: 'web:1', path: 'app'"))
                .contains("need `name`, and cannot be combined");
    }

    @Test
    void anAbortTerminatesTheSyncFromTheAgent() throws Exception {
        workload.commit("hook.yaml", Manifests.hook("migrate", "PreSync"));
        ManifestRun.given(workload.manifest()).apply().succeeded();
        WorkflowRun build =
                jenkins.start("node('remote') { argocdSync name: '%s', terminate: true }".formatted(workload.name()));
        jenkins.rule().waitForMessage("waiting for completion of hook", build);

        build.doStop();

        jenkins.rule()
                .assertBuildStatus(hudson.model.Result.ABORTED, jenkins.rule().waitForCompletion(build));
        assertThat(Controller.report(build).path("error").toString()).contains("was terminated");
        Lab.await(
                "the sync went on",
                () -> Json.text(Cluster.application(workload.name()), "/status/operationState/message")
                        .contains("terminated"));
    }

    @Test
    void theSnippetGeneratorWritesOnlyWhatWasSet() throws Exception {
        var sync = new SyncStep();
        sync.setName(new String[] {"web", "api"});
        sync.setResources(new String[] {"apps:Deployment:web"});
        sync.setWait(false);
        var rollback = new RollbackStep();
        rollback.setName(new String[] {"web"});
        rollback.setHistoryId(0);
        var promotion = new ApplicationStep();
        promotion.setName("web");
        promotion.setImage(new String[] {"web=other:1"});
        promotion.setHelmParameters(new LinkedHashMap<>(Map.of("tag", "1")));
        promotion.setRollbackOnFailure(true);
        var snippets = new SnippetizerTester(jenkins.rule());

        snippets.assertRoundTrip(
                sync, "argocdSync name: ['web', 'api'], resources: ['apps:Deployment:web'], wait: false");
        snippets.assertRoundTrip(rollback, "argocdRollback historyId: 0, name: ['web']");
        snippets.assertRoundTrip(
                promotion,
                "argocdApplication helmParameters: [tag: '1'], image: ['web=other:1'], name: 'web', rollbackOnFailure: true");
    }

    @Test
    void aRollbackWaitsForTheChildrenOfTheReleaseThatItRestores() throws Exception {
        var child = new Workload();
        child.commit("web.yaml", Manifests.deployment("web"));
        String childManifest =
                child.manifest("namespace: argocd", "main", "project: default, syncPolicy: {automated: {}}");
        workload.commit("child.yaml", childManifest);
        ManifestRun.given(workload.manifest()).deploying().apply().succeeded();
        workload.commit("extra.yaml", Manifests.configMap("extra", "x"));
        ManifestRun.given(workload.manifest()).deploying().apply().succeeded();

        WorkflowRun build = jenkins.start(
                "argocdRollback name: '%s', prune: true, waitForChildren: true".formatted(workload.name()));
        jenkins.rule().waitForMessage("but Progressing", build);
        assertThat(build.isBuilding()).isTrue();
        child.rollOut("web");

        assertThat(JenkinsRule.getLog(jenkins.ends(Result.SUCCESS, build)))
                .contains(child.name(), "and its children (1) are ready");
    }
}
