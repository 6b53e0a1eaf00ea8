package io.jenkins.plugins.gitopsapply.flux.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.plan.Digest;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import okhttp3.mockwebserver.MockResponse;
import okhttp3.mockwebserver.MockWebServer;
import okio.Buffer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("concurrent")
class ReleaseSourceTest {
    @TempDir
    Path folder;

    private final String version = Lab.setting("FLUX_VERSION");
    private final String checksums = "flux_" + version.substring(1) + "_checksums.txt";
    private final List<String> console = new CopyOnWriteArrayList<>();

    private FluxRelease load(@Nullable String wanted, String manifests) {
        var source = new ReleaseSource(wanted, manifests, folder.toString(), folder + "/cache", null);
        try (var log = new RunLog(console::add)) {
            var options = new RunOptions(RunAction.PLAN, Duration.ofMinutes(2), null, null);
            return source.load(ComponentsTest.defaults(), RunContext.starting(options, log));
        }
    }

    private static MockResponse body(byte[] bytes) {
        return new MockResponse().setBody(new Buffer().write(bytes));
    }

    @Test
    void findsTheLatestRelease() {
        assertThat(load("latest", Lab.setting("FLUX_RELEASES")).version()).hasToString(version);
    }

    @Test
    void checksADownloadAndKeepsItOnlyIfItIsRight() throws IOException {
        byte[] listed =
                Lab.read("releases/download/" + version + "/" + checksums).getBytes(UTF_8);
        try (var mirror = new MockWebServer()) {
            mirror.enqueue(body(listed));
            mirror.enqueue(body("damaged".getBytes(UTF_8)));
            mirror.enqueue(new MockResponse().setResponseCode(503));
            mirror.enqueue(body(listed));
            mirror.enqueue(new MockResponse()
                    .setResponseCode(302)
                    .setHeader("Location", Lab.setting("FLUX_RELEASES") + "latest/download/manifests.tar.gz"));
            mirror.start(InetAddress.getLoopbackAddress(), 0);
            String url = "http://127.0.0.1:" + mirror.getPort() + "/" + Lab.unique("mirror") + "/";

            assertThatThrownBy(() -> load(version, url)).hasMessageContaining("is not in " + checksums);
            assertThat(folder.resolve("cache")).doesNotExist();
            load(version, url);
            load(version, url);

            assertThat(mirror.getRequestCount()).isEqualTo(5);
            assertThat(folder.resolve("cache"))
                    .isDirectoryRecursivelyContaining("glob:**/" + Digest.sha256(ComponentsTest.archive()));
        }
    }

    @Test
    void takesAWholeArchiveFromTheCacheAndNoDamagedOne() throws IOException {
        String away = "http://127.0.0.1:1/" + Lab.unique("mirror") + "/";
        byte[] archive = ComponentsTest.archive();
        String key = Digest.fingerprint(TextNode.valueOf(away + "download/" + version + "/manifests.tar.gz"));
        Path cached =
                Files.createDirectories(folder.resolve("cache").resolve(key)).resolve(Digest.sha256(archive));

        Files.write(cached, Arrays.copyOf(archive, 2000));
        assertThatThrownBy(() -> load(version, away)).hasMessageContaining("Flux cannot be downloaded");
        Files.write(cached, archive);
        assertThat(load(version, away).version()).hasToString(version);
    }

    @Test
    void refusesOrWarnsWhereAnArchiveMayBeOfAnotherVersion() throws IOException {
        Files.write(folder.resolve("flux.tgz"), ComponentsTest.archive());
        Files.writeString(folder.resolve("flux_2.8.1_checksums.txt"), "0".repeat(64) + "  manifests.tar.gz\n");

        assertThatThrownBy(() -> load("v2.7.5", "flux.tgz"))
                .hasMessageContaining("flux.tgz is not Flux v2.7.5: it contains fluxcd/source-controller:v1.8");
        assertThatThrownBy(() -> load("v2.8.1", "flux.tgz")).hasMessageContaining("flux.tgz is not from Flux v2.8.1");
        load(version, Lab.setting("FLUX_RELEASES") + "download/" + version + "/manifests.tar.gz");
        assertThat(console).isEmpty();
        load("v2.8.2", "flux.tgz");
        assertThat(console).singleElement().asString().contains("will be labelled v2.8.2 without a check");
    }

    @ParameterizedTest
    @ValueSource(strings = {"v2.7.1", "v2.10.0", "v3.0.0", "v2.8.0-rc.1", "main"})
    void namesTheSupportedRange(String unknown) {
        assertThatThrownBy(() -> load(unknown, Lab.setting("FLUX_RELEASES")))
                .hasMessageContaining("from v2.7.2 to v2.9.x");
    }

    @Test
    void saysWhatIsWrongWithAFile() throws IOException {
        Files.write(folder.resolve("cut.tgz"), Arrays.copyOf(ComponentsTest.archive(), 2000));
        Files.writeString(folder.resolve("page.html"), "<html>Sign in</html>");

        assertThatThrownBy(() -> load(version, "cut.tgz")).hasMessageContaining("not a complete .tar.gz");
        assertThatThrownBy(() -> load(version, "page.html")).hasMessageContaining("contains no source-controller");
        assertThatThrownBy(() -> load(version, "absent")).hasMessageContaining("cannot be read");
        assertThatThrownBy(() -> load("v2.8.0", Lab.setting("FLUX_RELEASES"))).hasMessageContaining("HTTP 404");
    }
}
