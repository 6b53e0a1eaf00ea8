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

/** A request that the controller has lost cannot be had on demand, so the server here is a mock. */
class DeployPollTest {
    private static final JsonNode APPLICATION =
            Cluster.tree("{metadata: {name: web}, spec: {source: {path: app}}, operation: {sync: {revision: v1}}}");

    @ParameterizedTest
    @CsvSource({Long.MAX_VALUE + ", 1", "0, 2"})
    void wakesTheControllerOnlyWhenASyncWasNotStartedForLong(long lastRequestMillis, int calls) throws Exception {
        try (var server = new MockWebServer();
                var log = new RunLog(line -> {})) {
            IntStream.range(0, 3).forEach(i -> server.enqueue(new MockResponse().setBody(APPLICATION.toString())));
            server.start(InetAddress.getLoopbackAddress(), 0);
            var endpoint = new Endpoint("http://127.0.0.1:" + server.getPort(), Tls.DEFAULT, Map.of(), null);
            var options = new RunOptions(RunAction.APPLY, Duration.ofMinutes(1), null, null);
            var client = new ArgoCdClient(
                    new ArgoCdConnection(endpoint, new ArgoCdLogin.TokenLogin("unused"), false),
                    RunContext.starting(options, log));
            var id = new ApplicationId(new Subject("Application", "web", null), "argocd", "default");
            var goal = new DeployWait.Goal(
                    SpecFingerprint.of(APPLICATION, Set.of(), List.of()),
                    true,
                    false,
                    true,
                    false,
                    SyncParameters.PLAIN);
            var deploy = new DeployWait(
                    id, "", goal, "run", DeployWait.Phase.FOLLOW, List.of("v1"), List.of(), lastRequestMillis);

            assertThat(deploy.poll(client).waiting()).isTrue();

            assertThat(server.getRequestCount()).isEqualTo(calls);
        }
    }
}
