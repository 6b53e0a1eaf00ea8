package io.jenkins.plugins.gitopsapply.jenkins.promote;

import static org.assertj.core.api.Assertions.assertThat;

import com.cloudbees.plugins.credentials.CredentialsScope;
import hudson.model.FreeStyleBuild;
import hudson.model.Result;
import io.jenkins.plugins.gitopsapply.jenkins.config.git.GitHost;
import io.jenkins.plugins.gitopsapply.jenkins.flux.FluxReconcileStep;
import io.jenkins.plugins.gitopsapply.jenkins.freestyle.FluxReconcileBuilder;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.FluxNamespace;
import io.jenkins.plugins.gitopsapply.lab.GiteaRepository;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jenkinsci.plugins.workflow.cps.SnippetizerTester;
import org.junit.jupiter.api.Test;
import org.jvnet.hudson.test.JenkinsRule;

/** The Flux steps, where the folder has a Git host and the step names no Git credential. */
@SharedJenkins
class FluxStepsWithGitHostTest {
    private final Controller jenkins;
    private final ShopFolder shop;
    private final String kubeconfig = Lab.unique("cluster");

    FluxStepsWithGitHostTest(Controller jenkins) throws IOException {
        this.jenkins = jenkins;
        this.shop = new ShopFolder(jenkins);
        Controller.addSecret(kubeconfig, FluxCluster.kubeconfig());
    }

    @Test
    void reconcilesToALaterCommitThroughAReadOnlyHostAndInAFreestyleJob() throws Exception {
        GitHost host = ShopFolder.gitea(ShopFolder.addLogin(CredentialsScope.GLOBAL, GiteaRepository.token()));
        host.setReadOnly(true);
        shop.define(List.of(), host);
        ConfigRepository repository = ConfigRepository.withDeployment();
        try (var flux = new FluxNamespace()) {
            flux.follow(repository.url());
            flux.deploy("staging", "staging");
            String commit = repository.commit(Map.of("staging/kustomization.yaml", ConfigRepository.overlay("2")));
            repository.commit(Map.of("README", "later"));
            String name = "ks/" + flux.name() + "/staging";

            String log = shop.build(Result.SUCCESS, """
                    node('remote') {
                      def result = fluxReconcile name: '%s', revision: '%s', kubeconfigCredentialsId: '%s', timeout: '90s'
                      echo "state: ${result.waits[0].state}"
                    }""".formatted(name, commit, kubeconfig));

            assertThat(log).contains("state: ready").doesNotContain(GiteaRepository.token());
            assertThat(flux.image("web")).endsWith(":2");

            flux.patch("Kustomization", "staging", "spec: {suspend: true}");
            var step = new FluxReconcileStep(kubeconfig);
            step.setName(new String[] {name});
            step.setRequest(false);
            new SnippetizerTester(jenkins.rule())
                    .assertRoundTrip(
                            step,
                            "fluxReconcile kubeconfigCredentialsId: '%s', name: ['%s'], request: false"
                                    .formatted(kubeconfig, name));
            FreeStyleBuild build = Controller.start(jenkins.freestyle("remote", new FluxReconcileBuilder(step)));
            assertThat(JenkinsRule.getLog(jenkins.ends(Result.FAILURE, build))).contains("is suspended");
        }
    }

    @Test
    void bootstrapsThroughAPullRequestAndNeverStoresTheHostsCredential() throws Exception {
        var repository = new GiteaRepository();
        repository.api("POST", "contents/README", "{content: aGk=}");
        String namespace = Lab.unique("flux");

        String log = shop.build(Result.SUCCESS, """
                def flux = [url: '%s', namespace: '%s', version: 'latest', manifests: '%s', kubeconfigCredentialsId: '%s', wait: false,
                            components: ['source-controller', 'kustomize-controller'], reviewBranch: 'flux', pullRequest: true, merge: 'auto']
                echo "first: ${fluxBootstrap(flux + [failOnError: false]).error.cause}"
                echo "second: ${fluxBootstrap(flux + [failOnError: false, allowInsecureHttp: true]).error.cause}"
                fluxBootstrap(flux + [pullCredentialsId: '%s'])
                """.formatted(
                        repository.url(),
                        namespace,
                        Lab.setting("FLUX_RELEASES"),
                        kubeconfig,
                        ShopFolder.addLogin(CredentialsScope.GLOBAL, "only-for-flux")));

        assertThat(log)
                .containsPattern("first: .* is never stored in a cluster")
                .contains("second: `allowInsecureHttp` cannot change a configured Git host", "is merged");
        assertThat(FluxCluster.secret(namespace, "flux-system"))
                .containsEntry("password", "only-for-flux")
                .containsKey("ca.crt");
    }
}
