package io.jenkins.plugins.gitopsapply.jenkins.promote;

import static io.jenkins.plugins.gitopsapply.promote.ConfigRepository.WEB;
import static org.assertj.core.api.Assertions.assertThat;

import hudson.model.Result;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.jenkins.config.git.GitHost;
import io.jenkins.plugins.gitopsapply.jenkins.harness.Controller;
import io.jenkins.plugins.gitopsapply.jenkins.harness.SharedJenkins;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.FluxNamespace;
import io.jenkins.plugins.gitopsapply.lab.GiteaRepository;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.SshRepository;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import io.jenkins.plugins.gitopsapply.promote.DeployedApplication;
import io.jenkins.plugins.gitopsapply.promote.PublishedChart;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;

/** Each kind of target and of wait has state of its own, which must travel between the controller and an agent. */
@SharedJenkins
class PromoteTargetsTest {
    private final ShopFolder shop;

    PromoteTargetsTest(Controller jenkins) throws IOException {
        this.shop = new ShopFolder(jenkins);
    }

    private String onAgent(String steps) throws Exception {
        return shop.build(Result.SUCCESS, "node('remote') {\n" + steps + "\n}");
    }

    @Test
    void theChildOfASetOverSshWithASoakAndALaterRevert() throws Exception {
        var repository = new ConfigRepository();
        DeployedApplication child = repository.deployThroughSet("staging");
        String key = SshRepository.newKey("-t ed25519 -N ''");
        repository.gitea().addDeployKey(new GitCredential.SshKey("", key, "").publicKey(), false);
        var host = new GitHost(Lab.setting("GITEA_SSH"));
        host.setCredentialsId(ShopFolder.addKey(key));
        host.setKnownHosts(GiteaRepository.knownHosts());
        shop.define(List.of(), host);
        String step = "gitopsPromote selector: 'shop=" + child.name() + "', url: '"
                + repository.gitea().sshUrl() + "', ";

        assertThat(onAgent(step + "image: '" + WEB + ":2', healthyFor: '2s'")).contains("for 2s");
        assertThat(child.image()).isEqualTo(WEB + ":2");

        onAgent(step + "revert: true");
        assertThat(child.image()).isEqualTo(WEB + ":1");
    }

    @Test
    void valuesInASecondSourceAndAHydratorsDrySourceInOneStep() throws Exception {
        var values = new ConfigRepository(Map.of("prod/values.yaml", "replicas: 2\n"));
        DeployedApplication helm = new ConfigRepository(ConfigRepository.CHART).deployChart(values, false);
        DeployedApplication hydrated = new ConfigRepository().hydrate("staging", true);

        onAgent("gitopsPromote application: ['" + helm.name() + "', '" + hydrated.name() + "'], image: '" + WEB
                + ":2'");

        assertThat(List.of(helm.image(), hydrated.image())).containsOnly(WEB + ":2");
    }

    @Test
    void theChartVersionOfAChildThatItsParentDeclares(@TempDir Path folder) throws Exception {
        try (var charts = new PublishedChart(folder)) {
            var child = new DeployedApplication(Cluster.newNamespace("child"));
            String spec = "project: default, " + Manifests.destination(child.name()) + ", " + charts.source();
            new ConfigRepository(Map.of(
                            "apps/web.yaml", Manifests.object("Application", child.name(), "namespace: argocd", spec)))
                    .deploy("apps", false);

            onAgent("argocdSync name: '%1$s'\ngitopsPromote application: '%1$s', chartVersion: '1.1.0'"
                    .formatted(child.name()));

            assertThat(child.image()).isEqualTo("web:1.1.0");
        }
    }

    @Test
    @ResourceLock(value = FluxCluster.LOCK, mode = ResourceAccessMode.READ)
    void aHelmRelease() throws Exception {
        var repository = new ConfigRepository(ConfigRepository.CHART);
        repository.commit(Map.of("apps/web.yaml", """
                {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: web},
                  spec: {interval: 1h, chart: {spec: {chart: ./chart, sourceRef: {kind: GitRepository, name: config}}}}}
                """));
        String kubeconfig = Controller.addSecret(Lab.unique("kubeconfig"), FluxCluster.kubeconfig());
        try (var flux = new FluxNamespace()) {
            flux.follow(repository.url());
            flux.deploy("apps", "apps");
            flux.awaitReady("HelmRelease", "web");

            onAgent("gitopsPromote flux: 'HelmRelease/%s/web', image: '%s:2', kubeconfigCredentialsId: '%s'"
                    .formatted(flux.name(), WEB, kubeconfig));

            assertThat(FluxCluster.get("apis/batch/v1/namespaces/" + flux.name() + "/cronjobs/web")
                            .path("spec")
                            .findValuesAsText("image"))
                    .containsExactly(WEB + ":2");
        }
    }
}
