package io.jenkins.plugins.gitopsapply.argocd.sync.wait;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import org.junit.jupiter.api.Test;

class SupersededParentTest {
    @Test
    void aWaitForChildrenIsNotGreenOnAnotherWritersSpec() {
        var parent = new Workload();
        var child = new Workload();
        child.commit("web.yaml", Manifests.deployment("web"));
        parent.commit(
                "child.yaml",
                child.manifest("namespace: argocd", "main", "project: default, syncPolicy: {automated: {}}"));
        Runnable replace = () -> {
            Cluster.patch(
                    "applications", "argocd", parent.name(), "spec: {source: {directory: {exclude: settings.yaml}}}");
            child.rollOut("web");
        };

        RunResult result = ManifestRun.given(parent.manifest())
                .with(DeployOption.SYNC, DeployOption.WAIT_FOR_CHILDREN)
                .when("is waiting for 1 of 1 children", replace)
                .apply();

        assertThat(result.failure()).contains("was superseded: someone has changed its spec");
    }
}
