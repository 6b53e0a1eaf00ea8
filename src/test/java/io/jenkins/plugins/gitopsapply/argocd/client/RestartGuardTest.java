package io.jenkins.plugins.gitopsapply.argocd.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A real Argo CD gives these answers for too short a time after its start to be met at will, so a relay plays them. */
class RestartGuardTest {
    private static final String DENIED = "{\"code\":7,\"message\":\"permission denied\"}";

    private final String name = Lab.unique("restart");
    private final FaultyRelay relay = new FaultyRelay();
    private final ArgoCdConnection connection = ManifestRun.connection(relay.url(), ManifestRun.token());
    private final RunLog log = new RunLog(line -> {});

    RestartGuardTest() throws IOException {}

    @AfterEach
    void close() throws IOException {
        log.close();
        relay.close();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "applications      | 200 | {\"items\":null}",
                "applications/NAME | 403 | " + DENIED,
                "applications/NAME | 404 | {\"code\":5,\"message\":\"not found\"}",
                "session/userinfo  | 200 | {}"
            })
    void aDestroyIsNotMisledByTheFirstAnswerAfterAnOutage(String path, int status, String body) {
        String manifest = Manifests.application(name, "", "", "");
        ManifestRun.given(manifest).unvalidated().settle();
        String request = "GET /api/v1/" + path.replace("NAME", name);
        relay.answer(request, 502);

        String summary = ManifestRun.given(manifest)
                .through(connection)
                .when("Retrying", () -> relay.answer(request, status, body))
                .destroy()
                .succeeded()
                .summary();

        assertThat(summary).isEqualTo("1 to delete");
        assertThat(Cluster.application(name).isMissingNode()).isTrue();
    }

    @Test
    void aLaterPollRepeatsARequestThatIsDenied() {
        loseAnAnswer();
        relay.answer("GET /api/v1/account/can-i/projects/get/default", 200, "{\"value\":\"no\"}");

        assertThat(client().may("get", "projects", "default")).isTrue();
    }

    @Test
    void aRefusedWriteIsLeftToItsCallerToRepeatAndThenBelieved() {
        loseAnAnswer();
        String request = "POST /api/v1/projects";
        for (boolean mayPass : new boolean[] {true, false}) {
            relay.answer(request, 403, DENIED);

            assertThatThrownBy(() -> client().send("create it", "POST", ApiRoute.to("projects"), Json.object()))
                    .hasMessageContaining("permission denied")
                    .isInstanceOfSatisfying(
                            Failure.class, e -> assertThat(e.isTransient()).isEqualTo(mayPass));
        }
        assertThat(relay.requests()).filteredOn(request::equals).hasSize(2);
    }

    @Test
    void anObjectThatIsReturnedIsNotRequestedAgain() {
        loseAnAnswer();

        client().get("read it", ApiRoute.to("projects", "default"));

        assertThat(relay.requests()).containsOnlyOnce("GET /api/v1/projects/default");
    }

    private void loseAnAnswer() {
        relay.dropAnswerTo("GET /api/v1/settings");
        assertThatThrownBy(() -> client().getOnce("read the settings", ApiRoute.to("settings")))
                .isInstanceOf(Failure.class);
    }

    private ArgoCdClient client() {
        return new ArgoCdClient(
                connection, RunContext.starting(RunOptions.of(RunAction.APPLY, Duration.ofMinutes(1)), log));
    }
}
