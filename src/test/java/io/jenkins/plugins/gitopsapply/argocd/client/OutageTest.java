package io.jenkins.plugins.gitopsapply.argocd.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Threads;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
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
        ManifestRun.given(workload.manifest()).deploying().apply().succeeded();
        Lab.whilePaused("controller", () -> {
            String failure = ManifestRun.given(workload.manifest("", workload.set("2"), ""))
                    .with(DeployOption.WAIT)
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
    void aWaitOutlivesItsLoginAndARestartOfTheServer() {
        var workload = new Workload();
        workload.commit("web.yaml", Manifests.deployment("web"));
        // Sessions are shared by connection, and this one is to have a short one of its own.
        ArgoCdConnection connection = ManifestRun.connection(
                        Lab.setting("ARGOCD"), new ArgoCdLogin.PasswordLogin("admin", Lab.setting("PASSWORD")))
                .awaiting();
        Cluster.patch("configmaps", "argocd", "argocd-cm", "data: {users.session.duration: 3s}");
        try {
            Lab.await("sessions stayed long", () -> lifetimeOfASession() <= 3);
            RunResult result = ManifestRun.given(workload.manifest())
                    .through(connection)
                    .deploying()
                    .when(
                            "but Progressing",
                            () -> Threads.workers().execute(() -> {
                                Lab.restart("argocd-server");
                                Deadline.after(Duration.ofMinutes(1)).sleep(Duration.ofSeconds(3));
                                workload.rollOut("web");
                            }))
                    .apply();

            result.succeeded();
            assertThat(result.console()).contains("Retrying: ", "and Healthy");
        } finally {
            Cluster.patch("configmaps", "argocd", "argocd-cm", "data: {users.session.duration: null}");
        }
    }

    private static long lifetimeOfASession() {
        String login = Json.write(Map.of("username", "admin", "password", Lab.setting("PASSWORD")));
        String token = Json.text(ManifestRun.asAdmin("POST", "session", login), "/token");
        JsonNode claims = Json.parse(Base64.getUrlDecoder().decode(token.split("\\.", -1)[1]));
        return claims.path("exp").asLong() - claims.path("iat").asLong();
    }

    @Test
    void finishesADeleteAcrossARestartOfTheServer() {
        String name = Lab.unique("restart");
        ManifestRun application =
                ManifestRun.given(Manifests.application(name, "", "", "")).unvalidated();
        application.apply().succeeded();
        RunResult result =
                application.when("Plan:", () -> Lab.restart("argocd-server")).destroy();
        result.succeeded();
        assertThat(result.console()).contains("Retrying: ");
        assertThat(Cluster.application(name).isMissingNode()).isTrue();
    }
}
