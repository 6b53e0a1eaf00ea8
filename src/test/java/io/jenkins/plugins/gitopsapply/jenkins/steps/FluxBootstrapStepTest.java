package io.jenkins.plugins.gitopsapply.jenkins.steps;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.cloudbees.jenkins.plugins.sshcredentials.impl.BasicSSHUserPrivateKey;
import com.cloudbees.plugins.credentials.CredentialsScope;
import com.cloudbees.plugins.credentials.SecretBytes;
import hudson.model.FreeStyleProject;
import io.jenkins.plugins.gitopsapply.jenkins.freestyle.FluxBootstrapBuilder;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.FluxControllers;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.SshRepository;
import java.io.IOException;
import java.util.List;
import org.jenkinsci.plugins.plaincredentials.impl.FileCredentialsImpl;
import org.jenkinsci.plugins.workflow.cps.SnippetizerTester;
import org.jenkinsci.plugins.workflow.job.WorkflowRun;
import org.junit.jupiter.api.Test;
import org.jvnet.hudson.test.JenkinsRule;

@SharedJenkins
class FluxBootstrapStepTest {
    private final Controller jenkins;
    private final String name = Lab.unique("flux");

    FluxBootstrapStepTest(Controller jenkins) {
        this.jenkins = jenkins;
    }

    private static String addFile(String id, String text) throws IOException {
        Controller.add(new FileCredentialsImpl(
                CredentialsScope.GLOBAL, id, "", "config", SecretBytes.fromRawBytes(text.getBytes(UTF_8))));
        return id;
    }

    private String addKey(String id, String key, String passphrase) throws IOException {
        Controller.add(new BasicSSHUserPrivateKey(
                CredentialsScope.GLOBAL,
                name + id,
                "deploy",
                new BasicSSHUserPrivateKey.DirectEntryPrivateKeySource(key),
                passphrase,
                ""));
        return name + id;
    }

    @Test
    @SuppressWarnings("try")
    void bootstrapsAnEmptyRepositoryOverSshOnAnAgent() throws Exception {
        var repository = new SshRepository();
        String reader = SshRepository.newKey("-t ecdsa -N ''");
        String token = Lab.setting("KUBERNETES_TOKEN");
        String plugin = "exec: {command: printenv, args: [EXEC_CREDENTIAL]}";
        Controller.addSecret(name + "-exec", FluxCluster.kubeconfig().replace("token: " + token, plugin));
        String script = """
                def flux = [url: '%s', path: 'clusters/prod', namespace: '%s', version: 'latest', manifests: '%s',
                            components: ['source-controller', 'kustomize-controller'], knownHosts: %s,
                            gitCredentialsId: '%s', pullCredentialsId: '%s', kubeconfigCredentialsId: '%s']
                node('remote') {
                  def plan = fluxBootstrap(flux + [action: 'plan'])
                  def result = fluxBootstrap(flux + [expectPlan: plan.digest])
                  echo "synced ${result.waits.last().revision}"
                  withEnv(['EXEC_CREDENTIAL={"status": {"token": "not-valid-here"}}']) {
                    echo "plugin: ${fluxBootstrap(flux + [kubeconfigCredentialsId: '%2$s-exec', failOnError: false]).error.cause}"
                  }
                }
                echo "controller: ${fluxBootstrap(flux + [kubeconfigCredentialsId: '%2$s-exec', failOnError: false]).error.cause}"
                echo "file: ${fluxBootstrap(flux + [manifests: 'a.tgz', version: 'v2.8.8', failOnError: false]).error.cause}"
                """.formatted(
                        repository.url().replace("deploy@", ""),
                        name,
                        Lab.setting("FLUX_RELEASES"),
                        Controller.quote(SshRepository.knownHosts()),
                        addKey("-push", SshRepository.newKey("-t ed25519 -a 2 -N open-sesame"), "open-sesame"),
                        addKey("-pull", reader, ""),
                        addFile(name, FluxCluster.kubeconfig()));

        WorkflowRun build;
        try (var controllers = new FluxControllers(name)) {
            build = jenkins.succeeds(script);
        }

        assertThat(JenkinsRule.getLog(build))
                .contains(
                        "synced " + repository.head(), "file: `manifests` would read a file of the Jenkins controller")
                .containsPattern("plugin: Kubernetes .* Unauthorized")
                .containsPattern("controller: kubeconfig:\\d+: exec would use a local file or program");
        assertThat(repository.files("main")).hasSize(3);
        assertThat(FluxCluster.secret(name, "flux-system"))
                .containsEntry("identity", reader)
                .doesNotContainKey("password");
        for (String secret :
                List.of(token, "open-sesame", reader.lines().toList().get(3))) {
            assertThat(Controller.filesWith(secret, build.getRootDir())).isEmpty();
        }
    }

    @Test
    void deletesAUsersSecretOnlyWhenAPipelineOrAFreestyleJobSaysSo() throws Exception {
        FluxCluster.addSecondFlux();
        FluxCluster.create(
                "api/v1/namespaces", "metadata: {name: %s, labels: {app.kubernetes.io/part-of: flux}}".formatted(name));
        FluxCluster.create("api/v1/namespaces/" + name + "/secrets", "metadata: {name: sops-age}");
        var step = new FluxBootstrapStep("https://localhost/fleet.git", addFile(name, FluxCluster.kubeconfig()));
        step.setAction("destroy");
        step.setNamespace(name);
        step.setKeepGitFiles(true);
        step.setDeleteUserObjects(true);

        WorkflowRun build = jenkins.succeeds("""
                def flux = [url: '%s', namespace: '%s', kubeconfigCredentialsId: '%2$s', keepGitFiles: true]
                echo "kept: ${!fluxBootstrap(flux + [action: 'destroy']).changed}"
                echo "asked: ${fluxBootstrap(flux + [action: 'plan-destroy', deleteUserObjects: true]).changes.collect { it.action }}"
                """.formatted(step.getUrl(), name));
        assertThat(JenkinsRule.getLog(build)).contains("kept: true", "sops-age", "asked: [delete, delete]");

        FreeStyleProject job = jenkins.rule().createFreeStyleProject(name);
        job.getBuildersList().add(new FluxBootstrapBuilder(step));
        jenkins.rule().buildAndAssertSuccess(job);
        assertThat(FluxCluster.hasNamespace(name)).isFalse();
    }

    @Test
    void comesBackFromItsFormWithOnlyWhatWasSet() throws Exception {
        var step = new FluxBootstrapStep("git@localhost:fleet.git", addFile(name, "config"));
        step.setGitCredentialsId("password");
        step.setComponentsExtra(new String[] {"source-watcher"});
        step.setDeleteUserObjects(true);
        step.setNetworkPolicy(false);
        step.setPath("clusters/prod");

        new SnippetizerTester(jenkins.rule())
                .assertRoundTrip(
                        step,
                        "fluxBootstrap componentsExtra: ['source-watcher'], deleteUserObjects: true, gitCredentialsId: 'password', kubeconfigCredentialsId: '"
                                + name
                                + "', networkPolicy: false, path: 'clusters/prod', url: 'git@localhost:fleet.git'");
    }
}
