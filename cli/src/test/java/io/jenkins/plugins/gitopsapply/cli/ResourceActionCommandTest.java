package io.jenkins.plugins.gitopsapply.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Program;
import java.nio.file.Path;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResourceActionCommandTest {
    @Test
    void plansAndRunsAnActionWithParameters(@TempDir Path folder) {
        var app = new Workload();
        app.commit("web.yaml", Manifests.deployment("web"));
        ManifestRun.given(app.manifest()).with(DeployOption.SYNC).apply().succeeded();
        Function<String, Program> scale = flags -> new Terminal(folder)
                .connected()
                .run(("action " + app.name() + " scale --resource apps:Deployment:web " + flags).split(" "));

        assertThat(scale.apply("--plan").errors()).contains("Set them with --param.");
        assertThat(scale.apply("--param replica=2").errors()).contains("Did you mean \"replicas\"?");
        assertThat(scale.apply("--param replicas=5 --plan --detailed-exitcode").exitCode())
                .isEqualTo(2);
        assertThat(Cluster.get("deployments", app.name(), "web")
                        .at("/spec/replicas")
                        .asInt())
                .isOne();
        scale.apply("--param replicas=2 --no-wait").succeeded();
        assertThat(Cluster.get("deployments", app.name(), "web")
                        .at("/spec/replicas")
                        .asInt())
                .isEqualTo(2);
    }
}
