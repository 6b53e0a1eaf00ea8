package io.jenkins.plugins.gitopsapply.argocd.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.kind.Declarations;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ResponseCheckTest {
    private static final String REFUSAL = "the answer is not Argo CD's";

    private final String name = Lab.unique("gateway");

    private static String failure(String request, String answer, ManifestRun manifestRun, RunAction action)
            throws IOException {
        try (var relay = new FaultyRelay()) {
            relay.answer(request, 200, answer);
            return manifestRun
                    .through(ManifestRun.connection(relay.url(), ManifestRun.token()))
                    .unvalidated()
                    .run(action)
                    .failure();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "GET settings",
                "GET session/userinfo",
                "GET projects/NAME",
                "GET applications",
                "GET applicationsets/NAME",
                "POST applicationsets/generate",
                "GET clusters",
                "GET repositories",
                "GET repocreds",
                "GET account/can-i/applications/get/default/*"
            })
    void refusesAGatewaysAnswerToAnyRead(String request) throws IOException {
        String url = Lab.setting("GIT") + "/" + name;
        ManifestRun manifestRun = ManifestRun.given(
                Manifests.project(name, ""),
                Manifests.application(name, "", "", ""),
                Declarations.set(name, "default", "web"),
                Declarations.cluster(Declarations.newServer(), name, "", ""),
                Declarations.repository(url, ""),
                Declarations.template(url, ""));

        assertThat(failure(
                        request.replace(" ", " /api/v1/").replace("NAME", name),
                        "{\"status\": \"ok\"}",
                        manifestRun,
                        RunAction.PLAN))
                .contains(REFUSAL);
    }

    @Test
    void refusesAnotherObjectAndAGatewaysAnswerToAWrite() throws IOException {
        ManifestRun manifestRun = ManifestRun.given(Manifests.project(name, ""));
        String path = "/api/v1/projects/" + name;

        assertThat(failure("GET " + path, Cluster.project("default").toString(), manifestRun, RunAction.PLAN))
                .contains(REFUSAL);
        assertThat(failure("POST /api/v1/projects", "{\"status\": \"ok\"}", manifestRun, RunAction.APPLY))
                .contains(REFUSAL);
        Cluster.create("appprojects", "argocd", Manifests.project(name, ""));
        assertThat(failure("DELETE " + path, "{\"status\": \"ok\"}", manifestRun, RunAction.DESTROY))
                .contains(REFUSAL);
    }
}
