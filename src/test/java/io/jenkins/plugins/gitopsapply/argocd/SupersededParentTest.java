package io.jenkins.plugins.gitopsapply.argocd;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.kind.Settings;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Result;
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

        Result result = Argo.given(parent.manifest())
                .with(Settings.Switch.SYNC, Settings.Switch.WAIT_FOR_CHILDREN)
                .when("is waiting for 1 of 1 children", replace)
                .apply();

        assertThat(result.failure()).contains("was superseded: someone has changed its spec");
    }
}
