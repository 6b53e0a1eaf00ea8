package io.jenkins.plugins.gitopsapply.argocd.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.net.Endpoint;
import io.jenkins.plugins.gitopsapply.net.Tls;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class StartingServerTest {
    @Test
    void waitsThroughEachStageOfAnIngressComingUp() throws IOException {
        try (var relay = new FaultyRelay()) {
            var endpoint = new Endpoint(relay.url(), Tls.DEFAULT, Map.of(), null);
            String name = Lab.unique("starting");
            relay.answer("GET /api/version", 404);

            RunResult result = ManifestRun.given(Manifests.project(name, ""))
                    .through(new ArgoCdConnection(endpoint, ManifestRun.token(), true))
                    .when("HTTP 404", () -> relay.answer("GET /api/version", 503))
                    .apply();

            result.succeeded();
            assertThat(result.console())
                    .containsSubsequence("Retrying", "HTTP 404", "Retrying", "HTTP 503", "Connected");
            assertThat(Cluster.project(name).isObject()).isTrue();
        }
    }

    @Test
    void waitsUntilTheDeadlineAndThenNamesTheCause() {
        var connection = new ArgoCdConnection(
                new Endpoint("127.0.0.1:1", Tls.DEFAULT, Map.of(), null), new ArgoCdLogin.TokenLogin("unused"), true);

        assertThat(ManifestRun.given(Manifests.project("unreached", ""))
                        .through(connection)
                        .within(4)
                        .plan()
                        .failure())
                .startsWith("Timed out after 4s: ")
                .contains("127.0.0.1:1");
    }
}
