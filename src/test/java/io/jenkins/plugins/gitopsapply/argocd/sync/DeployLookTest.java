package io.jenkins.plugins.gitopsapply.argocd.sync;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.Client;
import io.jenkins.plugins.gitopsapply.argocd.client.Connection;
import io.jenkins.plugins.gitopsapply.argocd.client.Login;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.net.Endpoint;
import io.jenkins.plugins.gitopsapply.net.Tls;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Action;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.Context;
import io.jenkins.plugins.gitopsapply.run.Log;
import io.jenkins.plugins.gitopsapply.run.Options;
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
class DeployLookTest {
    private static final JsonNode APPLICATION =
            Cluster.tree("{spec: {source: {path: app}}, operation: {sync: {revision: v1}}}");

    @ParameterizedTest
    @CsvSource({Long.MAX_VALUE + ", 1", "0, 2"})
    void wakesTheControllerOnlyWhenASyncHasLongGoneUnheeded(long stirred, int calls) throws Exception {
        try (var server = new MockWebServer();
                var log = new Log(line -> {})) {
            IntStream.range(0, 3).forEach(i -> server.enqueue(new MockResponse().setBody(APPLICATION.toString())));
            server.start(InetAddress.getLoopbackAddress(), 0);
            var endpoint = new Endpoint("http://127.0.0.1:" + server.getPort(), Tls.DEFAULT, Map.of(), null);
            var options = new Options(Action.APPLY, Duration.ofMinutes(1), null, null);
            var client = new Client(
                    new Connection(endpoint, new Login.Token("unused"), false), Context.starting(options, log));
            var id = new ApplicationId(new Subject("Application", "web", null), "argocd", "default");
            var goal = new Deploy.Goal(
                    SpecPrint.of(APPLICATION, Set.of(), List.of()), true, false, true, false, SyncOrder.PLAIN);
            var deploy = new Deploy(id, "", goal, "run", Deploy.Phase.FOLLOW, List.of("v1"), List.of(), stirred);

            assertThat(deploy.look(client).progress().state()).isEqualTo(Progress.State.WAITING);

            assertThat(server.getRequestCount()).isEqualTo(calls);
        }
    }
}
