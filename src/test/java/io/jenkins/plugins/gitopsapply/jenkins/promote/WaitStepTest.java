package io.jenkins.plugins.gitopsapply.jenkins.promote;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import hudson.model.Result;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.jenkins.freestyle.WaitBuilder;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.jenkins.wait.WaitStep;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import java.util.Map;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.jupiter.api.Test;
import org.jvnet.hudson.test.JenkinsRule;

@SharedJenkins
class WaitStepTest {
    @Test
    void readsAncestryThroughTheGitHostOfAnApplicationThatComesLater(Controller jenkins) throws Exception {
        var repository = new ConfigRepository();
        String own = repository.head();
        repository.commit(Map.of("notes.txt", "x"));
        String name = Cluster.newNamespace("late");
        String viewer = Controller.addSecret(Lab.unique("viewer"), Lab.setting("VIEWER_TOKEN"));

        WorkflowRun build = new ShopFolder(jenkins)
                .start("""
                node('remote') {
                  argocdWait for: 'synced', name: '%1$s', revision: '%2$s', serverUrl: '%3$s', credentialsId: '%4$s'
                  def report = argocdWait name: '%1$s', for: 'suspended', image: '%5$s:1', failOnError: false
                  echo "second: ${report.outcome}"
                }""".formatted(name, own, Lab.setting("ARGOCD"), viewer, ConfigRepository.WEB));
        jenkins.rule().waitForMessage("does not exist yet", build);
        ManifestRun.given(Manifests.object(
                        "Application",
                        name,
                        "",
                        Manifests.destination(name) + ", syncPolicy: {automated: {}}, source: {path: prod, repoURL: '"
                                + repository.url() + "'}"))
                .apply()
                .succeeded();

        assertThat(JenkinsRule.getLog(jenkins.ends(Result.SUCCESS, build)))
                .contains(
                        "is Synced at " + Revisions.shortened(repository.head()),
                        "nothing in it is suspended",
                        "second: failed")
                .doesNotContain("cannot be told");

        var step = new WaitStep();
        step.setName(new String[] {name});
        step.setImage(new String[] {ConfigRepository.WEB + ":${BUILD_NUMBER}"});
        JsonNode report = Controller.report(
                jenkins.ends(Result.SUCCESS, Controller.start(jenkins.freestyle("remote", new WaitBuilder(step)))));
        assertThat(Json.text(report, "/summary")).isEqualTo("1 of 1 ready");
    }
}
