package io.jenkins.plugins.gitopsapply.jenkins;

import static io.jenkins.plugins.gitopsapply.jenkins.harness.Controller.quote;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.cloudbees.plugins.credentials.CredentialsParameterDefinition;
import com.cloudbees.plugins.credentials.CredentialsScope;
import com.cloudbees.plugins.credentials.impl.UsernamePasswordCredentialsImpl;
import hudson.model.FreeStyleBuild;
import hudson.model.FreeStyleProject;
import hudson.model.ParametersDefinitionProperty;
import hudson.model.PasswordParameterDefinition;
import hudson.model.Result;
import hudson.model.Run;
import hudson.util.Secret;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Chart;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.token.Roles;
import io.jenkins.plugins.gitopsapply.jenkins.freestyle.ProjectBuilder;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.jenkins.steps.ProjectStep;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.GiteaRepository;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.io.File;
import java.io.IOException;
import java.util.List;
import org.jenkinsci.plugins.credentialsbinding.impl.SecretBuildWrapper;
import org.jenkinsci.plugins.credentialsbinding.impl.StringBinding;
import org.jenkinsci.plugins.plaincredentials.StringCredentials;
import org.jenkinsci.plugins.workflow.job.WorkflowJob;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.jupiter.api.Test;
import org.jvnet.hudson.test.JenkinsRule;

@SharedJenkins
class BuildSecretsTest {
    private final Controller jenkins;
    private final String name = Lab.unique("masking");
    private final String secret = Lab.unique("planted");

    BuildSecretsTest(Controller jenkins) {
        this.jenkins = jenkins;
    }

    private void assertNotStored(Run<?, ?> build) throws IOException {
        assertThat(Controller.filesWith(secret, build.getRootDir())).isEmpty();
    }

    private static ParametersDefinitionProperty password(String name, String value) {
        var definition = new PasswordParameterDefinition(name, Secret.fromString(value), "");
        return new ParametersDefinitionProperty(definition);
    }

    @Test
    void aDeclarativeCredentialIsNeitherReportedNorStoredWithTheWaitingStep() throws Exception {
        Workload workload = Chart.in(new Workload());
        workload.commit("templates/hook.yaml", Manifests.hook("smoke", "PostSync"));
        ManifestRun.given(workload.manifest()).apply().succeeded();

        WorkflowRun build = jenkins.start("""
                pipeline {
                  agent { label 'remote' }
                  environment { HOOK = credentials('%s') }
                  stages { stage('Deploy') { steps {
                    argocdApplication name: '%s', helmParameters: [other: env.HOOK], label: 'to ' + env.HOOK, sync: true, preview: true
                  } } }
                }""".formatted(Controller.addSecret(name, secret), workload.name()));
        jenkins.rule().waitForMessage("waiting for completion of hook", build);
        assertNotStored(build);
        workload.failJob("smoke", "cannot post to " + secret);
        jenkins.ends(Result.FAILURE, build);

        assertThat(Json.text(Cluster.get("configmaps", workload.name(), "settings"), "/data/other"))
                .isEqualTo(secret);
        assertThat(Controller.report(build).toString()).contains("cannot post to (masked)");
        assertThat(Json.text(Controller.report(build), "/changes/0/diff")).containsPattern("value: .?\\(masked");
        assertThat(Controller.artifacts(build)).contains("gitops-apply/1-to-masked/report.json");
        assertNotStored(build);
    }

    @Test
    void passwordParametersAndEveryEnclosingBlockAreMaskedInWhatIsReturned() throws Exception {
        WorkflowJob job = jenkins.job("""
                def result
                withCredentials([string(credentialsId: '%s', variable: 'X')]) {
                  def outer = env.X
                  withCredentials([string(credentialsId: '%s', variable: 'X')]) {
                    withArgocdToken(project: '%s', role: 'ci', variable: 'ISSUED') {
                      result = argocdProject action: 'plan', vars: [A: outer, B: env.X, C: env.PASS, D: env.ISSUED, E: params.ID],
                          yaml: '{metadata: {name: %s}, spec: {description: "${A} ${B} ${C} ${D} ${E}"}}'
                    }
                  }
                }
                echo "returned ${result}"
                """.formatted(
                        Controller.addSecret(name, secret + "-outer"),
                        Controller.addSecret(name + "-inner", secret + "-inner"),
                        Roles.newProject("ci"),
                        name));
        job.addProperty(new ParametersDefinitionProperty(
                new PasswordParameterDefinition("PASS", Secret.fromString(secret + "-parameter"), ""),
                new CredentialsParameterDefinition("ID", "", "token", StringCredentials.class.getName(), true)));

        WorkflowRun build = jenkins.rule().buildAndAssertSuccess(job);

        assertThat(JenkinsRule.getLog(build).split("returned ", 2)[1])
                .contains("(masked) (masked) (masked) (masked) token");
        for (String value : List.of(secret, "eyJhbGciOi")) {
            assertThat(Controller.filesWith(value, new File(build.getRootDir(), "archive")))
                    .isEmpty();
        }
    }

    @Test
    void aFluxPlanMasksThemInItsFiles() throws Exception {
        Controller.add(new UsernamePasswordCredentialsImpl(
                CredentialsScope.GLOBAL, name + "-git", "", GiteaRepository.USER, GiteaRepository.token()));
        WorkflowJob job = jenkins.job("""
                node('remote') {
                  fluxBootstrap action: 'plan', url: '%s', caCertificate: %s, path: 'prod', namespace: '%s', version: 'latest',
                      manifests: '%s', components: ['source-controller', 'kustomize-controller'], kubeconfigCredentialsId: '%s',
                      secretName: env.PASS, gitCredentialsId: '%3$s-git', pullCredentialsId: '%3$s-git'
                }""".formatted(
                        new GiteaRepository().url(),
                        quote(Lab.certificate()),
                        name,
                        Lab.setting("FLUX_RELEASES"),
                        Controller.addSecret(name, FluxCluster.kubeconfig())));
        job.addProperty(password("PASS", secret));

        WorkflowRun build = jenkins.rule().buildAndAssertSuccess(job);

        assertThat(Controller.report(build).toString()).contains("name: (masked");
        assertNotStored(build);
    }

    @Test
    void aFreestyleBuildsBindingsAndPasswordsAreMaskedInAFileThatItMade() throws Exception {
        String bound = secret + "$bound";
        String typed = secret + "$$typed";
        var step = new ProjectStep();
        step.setFile("project.yaml");
        step.setAction("plan");
        FreeStyleProject job = jenkins.freestyle("remote", new ProjectBuilder(step));
        job.addProperty(password("PASS", typed));
        job.getBuildWrappersList()
                .add(new SecretBuildWrapper(List.of(new StringBinding("HOOK", Controller.addSecret(name, bound)))));
        requireNonNull(requireNonNull(jenkins.rule().jenkins.getNode("remote")).getWorkspaceFor(job))
                .child("project.yaml")
                .write(Manifests.project(name, "description: " + quote(bound + " " + typed)), "UTF-8");

        FreeStyleBuild build = jenkins.rule().buildAndAssertSuccess(job);

        assertThat(Controller.report(build).toString()).contains("(masked) (masked)");
        assertNotStored(build);
    }
}
