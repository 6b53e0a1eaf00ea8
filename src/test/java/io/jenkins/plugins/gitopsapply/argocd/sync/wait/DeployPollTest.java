package io.jenkins.plugins.gitopsapply.argocd.sync.wait;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdLogin;
import io.jenkins.plugins.gitopsapply.argocd.sync.SpecFingerprint;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncParameters;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.net.Endpoint;
import io.jenkins.plugins.gitopsapply.net.Tls;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import okhttp3.mockwebserver.MockResponse;
import okhttp3.mockwebserver.MockWebServer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A controller that is stuck cannot be had on demand, so the server here is a mock. */
class DeployPollTest {
    private static final Map<String, String> STATES =
            Map.of("sync not started", "operation: {sync: {revision: v1}}", "CRD not seen yet", """
            status: {reconciledAt: '2026-01-01T00:00:02Z', health: {status: Healthy},
              resources: [{kind: CustomResourceDefinition, name: a.example.com, status: OutOfSync}],
              sync: {status: OutOfSync, revision: v1, comparedTo: {source: {path: app}}},
              operationState: {phase: Succeeded, finishedAt: '2026-01-01T00:00:01Z', syncResult: {revision: v1, source: {path: app}},
                operation: {sync: {revision: v1}, info: [{value: run}]}}}""");

    @ParameterizedTest
    @CsvSource({
        "sync not started, false, false",
        "sync not started, true, true",
        "CRD not seen yet, false, false",
        "CRD not seen yet, true, true"
    })
    void refreshesOnlyWhatHasSeemedStuckForLong(String state, boolean forLong, boolean refreshes) throws Exception {
        JsonNode application =
                Cluster.tree("{metadata: {name: web}, spec: {source: {path: app}}, " + STATES.get(state) + "}");
        long lastRequestMillis = forLong ? 0 : Long.MAX_VALUE;
        try (var server = new MockWebServer();
                var log = new RunLog(line -> {})) {
            IntStream.range(0, 3).forEach(i -> server.enqueue(new MockResponse().setBody(application.toString())));
            server.start(InetAddress.getLoopbackAddress(), 0);
            var endpoint = new Endpoint("http://127.0.0.1:" + server.getPort(), Tls.DEFAULT, Map.of(), null);
            var options = new RunOptions(RunAction.APPLY, Duration.ofMinutes(1), null, null);
            var client = new ArgoCdClient(
                    new ArgoCdConnection(endpoint, new ArgoCdLogin.TokenLogin("unused"), false),
                    RunContext.starting(options, log));
            var id = new ApplicationId(new Subject("Application", "web", null), "argocd", "default");
            var goal = new DeployWait.Goal(
                    SpecFingerprint.of(application, Set.of(), List.of()),
                    true,
                    false,
                    true,
                    false,
                    SyncParameters.PLAIN);
            var deploy = new DeployWait(
                    id, "", goal, "run", DeployWait.Phase.FOLLOW, List.of("v1"), List.of(), lastRequestMillis, null);

            assertThat(deploy.poll(client).waiting()).isTrue();

            assertThat(server.getRequestCount()).isEqualTo(refreshes ? 2 : 1);
        }
    }
}
