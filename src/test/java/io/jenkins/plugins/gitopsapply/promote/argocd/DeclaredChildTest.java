package io.jenkins.plugins.gitopsapply.promote.argocd;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.SelectionRun;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import io.jenkins.plugins.gitopsapply.promote.DeployedApplication;
import io.jenkins.plugins.gitopsapply.promote.PromotionRun;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import okhttp3.mockwebserver.Dispatcher;
import okhttp3.mockwebserver.MockResponse;
import okhttp3.mockwebserver.MockWebServer;
import okhttp3.mockwebserver.RecordedRequest;
import okio.Buffer;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeclaredChildTest {
    /** Each version's chart deploys the image with that tag. */
    private static final String PACKAGE = """
        cd "$0"; mkdir -p web/templates; printf %s "$1" >web/templates/web.yaml
        for version in 1.0.0 1.1.0; do
          echo "{apiVersion: v2, name: web, version: $version}" >web/Chart.yaml; helm package web >/dev/null
        done; helm repo index .
        """;

    private static MockWebServer serve(Path folder) throws IOException {
        var server = new MockWebServer();
        server.setDispatcher(new Dispatcher() {
            @Override
            public MockResponse dispatch(RecordedRequest request) {
                try {
                    return new MockResponse()
                            .setBody(new Buffer().write(Files.readAllBytes(Path.of(folder + request.getPath()))));
                } catch (IOException e) {
                    return new MockResponse().setResponseCode(404);
                }
            }
        });
        server.start(InetAddress.getLoopbackAddress(), 0);
        return server;
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aChartVersionIsEditedInTheParentsFolderAndFollowedIntoTheChild(boolean automated, @TempDir Path folder)
            throws IOException {
        Program.run(
                        "",
                        "bash",
                        "-ec",
                        PACKAGE,
                        folder.toString(),
                        ConfigRepository.cronJob("web", "web:{{ .Chart.Version }}")
                                .replace("}}}}}}", "} } } } } }"))
                .succeeded();
        try (MockWebServer charts = serve(folder)) {
            var child = new DeployedApplication(Cluster.newNamespace("child"));
            String source =
                    "project: default, %s, source: {repoURL: 'http://127.0.0.1:%d', chart: web, targetRevision: 1.0.0}"
                            .formatted(Manifests.destination(child.name()), charts.getPort());
            String manifest = Manifests.object(
                    "Application",
                    child.name(),
                    "namespace: argocd",
                    source + (automated ? ", syncPolicy: {automated: {}}" : ""));
            String sibling = Manifests.object(
                    "Application",
                    child.name() + "-b",
                    "namespace: argocd",
                    source.replace("chart: web", "chart: other"));
            var repository = new ConfigRepository(Map.of("apps/all.yaml", manifest + "---\n" + sibling));
            repository.deploy("apps", automated);
            SelectionRun.named(child.name()).sync().succeeded();

            PromotionRun.to(child).chartVersion("1.1.0").apply().succeeded();

            assertThat(child.image()).isEqualTo("web:1.1.0");
            assertThat(repository.file("apps/all.yaml"))
                    .isEqualTo(manifest.replace("1.0.0", "1.1.0") + "---\n" + sibling);
        }
    }
}
