package io.jenkins.plugins.gitopsapply.jenkins.steps;

import static io.jenkins.plugins.gitopsapply.jenkins.harness.Controller.quote;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdAnnotations;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.jupiter.api.Test;
import org.jvnet.hudson.test.JenkinsRule;

@SharedJenkins
class PlanWarningsTest {
    private final Controller jenkins;

    PlanWarningsTest(Controller jenkins) {
        this.jenkins = jenkins;
    }

    @Test
    void aStepReturnsWarningsAndTakesStrictRenameAndASecretWithoutAValue() throws Exception {
        var workload = new Workload();
        String name = workload.name();
        String manifest = workload.manifest("finalizers: [" + ArgoCdAnnotations.RESOURCES_FINALIZER + "]", "main", "");
        ManifestRun.given(manifest).owner(name).apply().succeeded();
        String renamed = workload.manifest("annotations: {note: '${HUSH}'}", "main", "")
                .replace("{name: " + name, "{name: " + name + "-new");

        WorkflowRun build = jenkins.succeeds("""
                def web = [yaml: %s, owner: '%s', prune: true, secretVars: [HUSH: ''], action: 'plan', failOnError: false]
                echo "warned: ${argocdApply(web).warnings.size()}"
                echo "strict: ${argocdApply(web + [strict: true]).error.code}"
                echo "renamed: ${argocdApply(web + [strict: true, rename: ['%2$s': '%2$s-new']]).outcome}"
                try { argocdApply(web + [action: 'apply']) } catch (e) { echo "applied: ${e.message}" }
                """.formatted(quote(renamed), name));

        assertThat(JenkinsRule.getLog(build))
                .contains(
                        "warned: 1",
                        "strict: invalid-input",
                        "renamed: succeeded",
                        "applied: argocdApply: HUSH in `secretVars` is null or blank.");
    }
}
