package io.jenkins.plugins.gitopsapply.jenkins.steps;

import static org.assertj.core.api.Assertions.assertThat;

import hudson.model.Result;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.jenkins.freestyle.ResourceActionBuilder;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import java.util.Map;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.jupiter.api.Test;
import org.jvnet.hudson.test.JenkinsRule;

@SharedJenkins
class ResourceActionStepTest {
    @Test
    void runsAnApprovedActionOnAnAgentAndShowsTheHistory(Controller jenkins) throws Exception {
        var app = new Workload();
        app.commit("web.yaml", Manifests.deployment("web"));
        ManifestRun.given(app.manifest()).with(DeployOption.SYNC).apply().succeeded();
        app.rollOut("web");
        ManifestRun.asAdmin("GET", "applications/" + app.name() + "?refresh=normal", null);

        WorkflowRun build = jenkins.start("""
                def restart = [name: '%1$s', resourceAction: 'restart', resources: 'apps:Deployment:web']
                def plan = argocdAction(restart + [action: 'plan'])
                node('remote') { argocdAction(restart + [expectPlan: plan.digest, timeout: '2m']) }
                assert argocdGet(name: '%1$s', table: 'history').table.contains('%2$s')
                """.formatted(app.name(), app.head().substring(0, 7)));
        jenkins.rule().waitForMessage("has not been updated by its controller", build);
        app.rollOut("web");
        assertThat(JenkinsRule.getLog(jenkins.ends(Result.SUCCESS, build)))
                .contains("is Healthy after restart", "DEPLOYED");

        var scale = new ResourceActionStep(app.name(), "scale");
        scale.setResources(new String[] {"apps:Deployment:*"});
        scale.setParameters(Map.of("replicas", "1$BUILD_NUMBER"));
        scale.setWait(false);
        jenkins.rule().buildAndAssertSuccess(jenkins.freestyle("remote", new ResourceActionBuilder(scale)));
        assertThat(Cluster.get("deployments", app.name(), "web")
                        .at("/spec/replicas")
                        .asInt())
                .isEqualTo(11);

        assertThat(jenkins.fails("argocdAction name: 'web', action: 'restart', resourceAction: 'restart'"))
                .contains("`action` must be plan or apply", "`resourceAction`");
    }
}
