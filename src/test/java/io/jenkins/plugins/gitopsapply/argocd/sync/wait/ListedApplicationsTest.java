package io.jenkins.plugins.gitopsapply.argocd.sync.wait;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.SteppedRun;
import io.jenkins.plugins.gitopsapply.report.Outcome;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import io.jenkins.plugins.gitopsapply.run.RunState;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ListedApplicationsTest {
    private static final String LIST = "GET /api/v1/applications";

    @Test
    void oneListServesRunningSyncsButNotWithAStatusFromBeforeThem() throws IOException {
        var source = new Workload();
        List<String> names =
                Stream.generate(() -> Cluster.newNamespace("listed")).limit(4).toList();
        ManifestRun deploy = ManifestRun.given(names.stream()
                        .map(name -> source.manifest().replace(source.name(), name))
                        .toArray(String[]::new))
                .deploying();
        String query = "applications?repo=" + source.repository().url();
        deploy.apply().succeeded();
        String stale = Json.write(ManifestRun.asAdmin("GET", query, null));
        source.commit("hook.yaml", Manifests.hook("migrate", "PreSync"));

        try (var relay = new FaultyRelay();
                var log = new RunLog(line -> {})) {
            Duration time = Duration.ofMinutes(3);
            var run = new SteppedRun(
                    deploy.through(ManifestRun.connection(relay.url(), ManifestRun.token()))
                            .operation(),
                    RunOptions.of(RunAction.APPLY, time),
                    log);
            RunState syncing = run.advance(run.start(), time);
            Lab.await(
                    "the hooks did not start",
                    () -> Json.items(ManifestRun.asAdmin("GET", query, null).path("items"))
                            .allMatch(each -> Json.text(each, "/status/operationState/message")
                                    .contains("hook")));

            int before = relay.requests().size();
            run.advance(syncing, time);
            assertThat(relay.requests().stream().skip(before)).hasSize(3).containsOnlyOnce(LIST);

            before = relay.requests().size();
            relay.answer(LIST, 200, stale);
            assertThat(run.advance(syncing, time).report().waits())
                    .hasSize(4)
                    .allMatch(wait -> wait.summary().startsWith("is syncing"));
            assertThat(relay.requests().stream().skip(before)).hasSize(5);

            names.forEach(name -> ManifestRun.asAdmin("DELETE", "applications/" + name + "/operation", ""));
            Lab.await(
                    "the terminated syncs were not seen",
                    () -> run.advance(syncing, time).report().outcome() == Outcome.FAILED);
        }
    }
}
