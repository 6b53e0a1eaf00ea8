package io.jenkins.plugins.gitopsapply.argocd;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.kind.Settings;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Result;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.api.parallel.Isolated;

/** These stop servers that all tests share. */
@Isolated
@Execution(ExecutionMode.SAME_THREAD)
class OutageTest {
    @Test
    void doesNotBelieveAStaleStatusWhileTheControllerIsStalled() {
        var workload = new Workload();
        Argo.given(workload.manifest()).deploying().apply().succeeded();
        Lab.whilePaused("controller", () -> {
            String failure = Argo.given(workload.manifest("", workload.set("2"), ""))
                    .with(Settings.Switch.WAIT)
                    .unvalidated()
                    .within(3)
                    .apply()
                    .failure();
            assertThat(Json.text(Cluster.application(workload.name()), "/status/sync/status"))
                    .isEqualTo("Synced");
            assertThat(failure)
                    .startsWith("Timed out after 3s")
                    .contains("has not been compared by Argo CD's application controller");
        });
    }

    @Test
    void finishesADeleteAcrossARestartOfTheServer() {
        String name = Lab.unique("restart");
        Argo application = Argo.given(Manifests.application(name, "", "", "")).unvalidated();
        application.apply().succeeded();
        Result result =
                application.when("Plan:", () -> Lab.restart("argocd-server")).destroy();
        result.succeeded();
        assertThat(result.console()).contains("Retrying: ");
        assertThat(Cluster.application(name).isMissingNode()).isTrue();
    }
}
