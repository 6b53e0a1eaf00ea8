package io.jenkins.plugins.gitopsapply.promote;

import io.jenkins.plugins.gitopsapply.lab.Program;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import okhttp3.mockwebserver.Dispatcher;
import okhttp3.mockwebserver.MockResponse;
import okhttp3.mockwebserver.MockWebServer;
import okhttp3.mockwebserver.RecordedRequest;
import okio.Buffer;

/** A Helm repository with the versions 1.0.0 and 1.1.0 of the chart {@code web}. Each deploys the image with that tag. */
public final class PublishedChart implements AutoCloseable {
    private static final String PACKAGE = """
        cd "$0"; mkdir -p web/templates; printf %s "$1" >web/templates/web.yaml
        for version in 1.0.0 1.1.0; do
          echo "{apiVersion: v2, name: web, version: $version}" >web/Chart.yaml; helm package web >/dev/null
        done; helm repo index .
        """;

    private final MockWebServer server = new MockWebServer();

    public PublishedChart(Path folder) throws IOException {
        Program.run(
                        "",
                        "bash",
                        "-ec",
                        PACKAGE,
                        folder.toString(),
                        ConfigRepository.template("web:{{ .Chart.Version }}"))
                .succeeded();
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
    }

    /** An Application's source of the first version, as the inside of a flow mapping. */
    public String source() {
        return "source: {repoURL: 'http://127.0.0.1:" + server.getPort() + "', chart: web, targetRevision: 1.0.0}";
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
