package io.jenkins.plugins.gitopsapply.promote.edit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.git.FileContent;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.git.SymbolicLinks;
import io.jenkins.plugins.gitopsapply.lab.Program;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import okhttp3.mockwebserver.Dispatcher;
import okhttp3.mockwebserver.MockResponse;
import okhttp3.mockwebserver.MockWebServer;
import okhttp3.mockwebserver.RecordedRequest;
import okio.Buffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RepositoryEditorTest {
    private static final SourceFiles APP = SourceFiles.ofFolder("app");
    private static final String POD =
            "kind: Pod\nmetadata: {name: web}\ncontainers:\n- {name: a, image: 'web:1'}\n- {name: b, image: 'db:1'}\n";
    private static final String KUSTOMIZATION = "app/kustomization.yaml";

    @TempDir
    private Path directory;

    private static WorkspaceFile file(String text, boolean executable) {
        return new WorkspaceFile(text.getBytes(UTF_8), executable);
    }

    @Test
    void restoresOnlyWhatNobodyHasChangedSince() {
        Snapshot before = MemoryRepository.of(Map.of("app/pod.yaml", POD));
        RepositoryEditor editor = MemoryRepository.editor(before);
        var edits = new ArrayList<>(editor.setImage(APP, ImageReference.parse("web:2")));
        edits.addAll(editor.setImage(APP, ImageReference.parse("db:2")));
        Snapshot after = before.with(editor.changedFiles());
        String moved =
                "kind: Service\n---\nkind: Pod\nmetadata: {name: web}\ncontainers:\n- {name: b, image: 'db:3'}\n- {name: a, image: 'web:2'}\n";
        Snapshot later = MemoryRepository.with(after, Map.of("app/pod.yaml", moved));
        RepositoryEditor reverting = MemoryRepository.editor(later);

        List<ValueEdit> restored = reverting.restore(
                before, after, edits.stream().map(ValueEdit::location).toList());

        assertThat(restored)
                .containsExactly(new ValueEdit(
                        new ValueLocation("app/pod.yaml", "Pod/web", "containers[name=a].image"), "web:2", "web:1"));
        assertThat(MemoryRepository.text(later.with(reverting.changedFiles()), "app/pod.yaml"))
                .isEqualTo(moved.replace("web:2", "web:1"));
        assertThat(reverting.restore(
                        before, after, edits.stream().map(ValueEdit::location).toList()))
                .as("for a second target with the same files")
                .isEqualTo(restored);
    }

    @Test
    void removesAnAddedEntryButNotOneThatCameLater() {
        Snapshot before = MemoryRepository.of(Map.of("app/pod.yaml", POD, KUSTOMIZATION, "resources:\n- pod.yaml\n"));
        RepositoryEditor first = MemoryRepository.editor(before);
        List<ValueEdit> edits = first.setImage(APP, ImageReference.parse("web:v2@sha256:" + "a".repeat(64)));
        Snapshot after = before.with(first.changedFiles());
        RepositoryEditor second = MemoryRepository.editor(after);
        second.setImage(APP, ImageReference.parse("db:v2"));

        Snapshot restored = MemoryRepository.restored(after.with(second.changedFiles()), before, after, edits);

        assertThat(MemoryRepository.text(restored, KUSTOMIZATION))
                .isEqualTo("resources:\n- pod.yaml\nimages:\n- name: db\n  newTag: v2\n");
    }

    @Test
    void restoresATagAndItsDigestTogetherOrNotAtAll() {
        String digest = "sha256:" + "b".repeat(64);
        String entry = "resources: [pod.yaml]\nimages:\n- name: web\n";
        String values = "image:\n  repository: web\n";
        record Case(String file, String before, String later) {}
        for (Case each : List.of(
                new Case(KUSTOMIZATION, entry + "  newTag: v1\n  digest: " + digest + "\n", entry + "  newTag: v3\n"),
                new Case(KUSTOMIZATION, entry + "  newTag: v1\n", entry + "  newTag: v2\n  digest: " + digest + "\n"),
                new Case(
                        "app/values.yaml",
                        values + "  tag: v1\n  digest: " + digest + "\n",
                        values + "  tag: v3\n  digest: ''\n"),
                new Case(
                        "app/values.yaml", values + "  tag: v1\n", values + "  tag: v2\n  digest: " + digest + "\n"))) {
            Snapshot before = MemoryRepository.of(Map.of("app/pod.yaml", POD, each.file(), each.before()));
            RepositoryEditor editor = MemoryRepository.editor(before);
            List<ValueEdit> edits = editor.setImage(APP, ImageReference.parse("web:v2")).stream()
                    .filter(edit -> edit.changes() && edit.location().file().equals(each.file()))
                    .toList();
            Snapshot after = before.with(editor.changedFiles());
            Snapshot later = MemoryRepository.with(after, Map.of(each.file(), each.later()));

            assertThat(MemoryRepository.text(MemoryRepository.restored(later, before, after, edits), each.file()))
                    .isEqualTo(each.later());
            assertThat(MemoryRepository.text(
                            MemoryRepository.restored(after, before, after, edits.subList(0, 1)), each.file()))
                    .as("where only the tag is named")
                    .isEqualTo(each.before());
        }
    }

    @Test
    void refusesTwoValuesForOneKey() {
        RepositoryEditor editor = MemoryRepository.editor(MemoryRepository.of(Map.of("app/pod.yaml", POD)));
        editor.setImage(APP, ImageReference.parse("web:2"));

        assertThatThrownBy(() -> editor.set(APP, "pod.yaml:containers[0].image", "web:3"))
                .hasMessageContaining("different values");
    }

    @Test
    void replacesAFolderAndPutsItBack() {
        Snapshot before =
                MemoryRepository.of(Map.of("app/sub", "a", "app/run", "b", "app/same", "c", "apple/other", "d"));
        RepositoryEditor editor = MemoryRepository.editor(before);

        List<ValueEdit> edits = editor.replaceFolder(
                APP, Map.of("run", file("b", true), "same", file("c", false), "sub/empty", file("", false)));

        Snapshot after = before.with(editor.changedFiles());
        assertThat(after.walk("")).containsExactlyInAnyOrder("app/run", "app/same", "app/sub/empty", "apple/other");
        assertThat(after.isExecutable("app/run")).isTrue();
        assertThat(editor.changedFiles()).containsOnlyKeys("app/sub", "app/run", "app/sub/empty");
        assertThat(edits)
                .hasSize(4)
                .allSatisfy(
                        edit -> assertThat(edit.location().readIn(after)).isEqualTo(Optional.ofNullable(edit.after())));
        assertThat(MemoryRepository.restored(after, before, after, edits).changedPaths(before))
                .isEmpty();
    }

    @Test
    void refusesFilesThatAreMissingOrLeaveTheFolder() {
        RepositoryEditor editor = MemoryRepository.editor(MemoryRepository.of(Map.of("app/pod.yaml", POD)));

        assertThatThrownBy(() -> editor.replaceFolder(APP, Map.of())).hasMessageContaining("has no files");
        for (String name : List.of("../other", "sub/.git/config")) {
            assertThatThrownBy(() -> editor.replaceFolder(APP, Map.of(name, file("x", false))))
                    .hasMessageContaining(name);
        }
        assertThat(editor.changedFiles()).isEmpty();
    }

    @Test
    void refusesFilesWhoseNewImageTheControllerOverrides() {
        SourceFiles target = SourceFiles.ofKustomization(
                Json.parse("{\"spec\": {\"path\": \"app\", \"images\": [{\"name\": \"web\", \"newTag\": \"7\"}]}}"));
        Snapshot snapshot = MemoryRepository.of(Map.of("app/pod.yaml", POD));

        assertThat(MemoryRepository.editor(snapshot)
                        .replaceFolder(target, Map.of("pod.yaml", file(POD.replace("db:1", "db:2"), false))))
                .hasSize(1);
        assertThatThrownBy(() -> MemoryRepository.editor(snapshot)
                        .replaceFolder(target, Map.of("pod.yaml", file(POD.replace("web:1", "web:2"), false))))
                .hasMessageContaining("spec.images[name=web]");
    }

    @Test
    void editsOnlyUtf8AndPassesOverTheRest() {
        Snapshot snapshot = MemoryRepository.of(Map.of("app/pod.yaml", POD))
                .with(Map.of(
                        "app/old.yaml",
                        FileContent.keepingMode("a: é".getBytes(ISO_8859_1)),
                        "app/wide.yaml",
                        FileContent.keepingMode(POD.getBytes(StandardCharsets.UTF_16LE)),
                        "app/zero.yaml",
                        FileContent.keepingMode((POD + "---\n#\0").getBytes(ISO_8859_1))));
        RepositoryEditor editor = MemoryRepository.editor(snapshot);

        assertThatThrownBy(() -> editor.set(APP, "old.yaml:a", "x"))
                .hasMessageContaining("app/old.yaml: this is not UTF-8");
        assertThatThrownBy(() -> editor.set(APP, "wide.yaml:kind", "x"))
                .hasMessageContainingAll("app/wide.yaml:1: the character U+0000", "save the file as UTF-8");
        assertThatThrownBy(() -> editor.set(APP, "zero.yaml:kind", "x"))
                .hasMessageContaining("app/zero.yaml:" + (POD.lines().count() + 2) + ": the character U+0000");
        assertThat(editor.setImage(APP, ImageReference.parse("web:2"))).hasSize(1);
    }

    @Test
    void passesOverASymbolicLinkAndDoesNotEditIt() {
        Snapshot linked = SymbolicLinks.only("link.yaml", "pod.yaml");
        RepositoryEditor editor = MemoryRepository.editor(MemoryRepository.with(linked, Map.of("pod.yaml", POD)));
        SourceFiles root = SourceFiles.ofFolder("");

        assertThatThrownBy(() -> editor.set(root, "link.yaml:a", "x")).hasMessageContaining("symbolic link");
        editor.setImage(root, ImageReference.parse("web:2"));
        assertThat(editor.changedFiles()).containsOnlyKeys("pod.yaml");
        assertThatThrownBy(() -> editor.replaceFolder(root, Map.of("a", file("a", false))))
                .hasMessageContaining("symbolic link");
    }

    @Test
    void writesTheLockFileThatHelmWould() throws IOException {
        Path chart = Files.createDirectories(directory.resolve("app"));
        Path db = Files.createDirectories(directory.resolve("db"));
        Files.writeString(db.resolve("Chart.yaml"), "{apiVersion: v2, name: db, version: 0.1.0}");
        helm("package", db.toString(), "--version=1.0.0", "--destination=" + directory);
        helm("package", db.toString(), "--version=2.0.0", "--destination=" + directory);
        Path lib = Files.createDirectories(directory.resolve("lib"));
        Files.writeString(lib.resolve("Chart.yaml"), "{apiVersion: v2, name: lib, version: 0.1.0}");
        helm("repo", "index", directory.toString());
        try (var charts = new MockWebServer()) {
            charts.setDispatcher(new Dispatcher() {
                @Override
                public MockResponse dispatch(RecordedRequest request) {
                    try {
                        byte[] file = Files.readAllBytes(Path.of(directory + request.getPath()));
                        return new MockResponse().setBody(new Buffer().write(file));
                    } catch (IOException e) {
                        return new MockResponse().setResponseCode(404);
                    }
                }
            });
            charts.start(InetAddress.getLoopbackAddress(), 0);
            String metadata = "apiVersion: v2\nname: app\nversion: 1.0.0\ndependencies:\n"
                    + "- {alias: store, name: db, version: '>=1.0.0 <2.0.0', tags: [a], condition: db.on, repository: 'http://127.0.0.1:"
                    + charts.getPort() + "'}\n- {name: lib, version: 0.1.0, repository: 'file://../lib'}\n";
            Files.writeString(chart.resolve("Chart.yaml"), metadata);
            helm("dependency", "update", chart.toString());
            Snapshot before = MemoryRepository.of(Map.of(
                    "app/Chart.yaml", metadata, "app/Chart.lock", Files.readString(chart.resolve("Chart.lock"))));
            RepositoryEditor editor = MemoryRepository.editor(before);

            List<ValueEdit> edits = editor.setChartVersion(APP, "2.0.0");

            Snapshot after = before.with(editor.changedFiles());
            Files.writeString(chart.resolve("Chart.yaml"), MemoryRepository.text(after, "app/Chart.yaml"));
            helm("dependency", "update", chart.toString());
            assertThat(MemoryRepository.text(after, "app/Chart.lock").replaceAll("generated: .*", ""))
                    .contains("version: 2.0.0")
                    .isEqualTo(Files.readString(chart.resolve("Chart.lock")).replaceAll("generated: .*", ""));

            Snapshot lockedAgain = MemoryRepository.with(
                    after,
                    Map.of(
                            "app/Chart.lock",
                            MemoryRepository.text(after, "app/Chart.lock").replace("sha256:", "sha256:0")));
            assertThat(MemoryRepository.restored(lockedAgain, before, after, edits)
                            .changedPaths(lockedAgain))
                    .as("a revert that the lock's digest would not fit")
                    .isEmpty();
        }
    }

    private void helm(String... arguments) {
        String home = directory.resolve("helm").toString();
        Program.run(
                        Map.of("HELM_CACHE_HOME", home, "HELM_CONFIG_HOME", home),
                        "",
                        Stream.concat(Stream.of("helm"), Stream.of(arguments)).toList())
                .succeeded();
    }

    @Test
    void aLocationIsOneWordThatParsesBack() {
        var location =
                new ValueLocation("a b/c#d:e%+.yaml", "ClusterRole/system:web\n", "/a.b/c d[name=r.test:5000/web]");

        assertThat(location.toString()).doesNotContainAnyWhitespaces();
        assertThat(ValueLocation.parse(location.toString())).contains(location);
        assertThat(Stream.of("", "../a:b", "a:b[", "a%zz").map(ValueLocation::parse))
                .containsOnly(Optional.empty());
    }

    @Test
    void anImageNeedsAValidNameAndATagOrDigest() {
        assertThat(ImageReference.parse("r.test:5000/shop/web:1.4"))
                .isEqualTo(new ImageReference("r.test:5000/shop/web", "1.4", null));
        for (String text : List.of(
                "web", "r.test:5000/web", "web:", "web:null", "Web:1", "web:${TAG}", "web:1\n", "web@sha256:abc")) {
            assertThatThrownBy(() -> ImageReference.parse(text), text).isInstanceOf(Failure.class);
        }
    }

    @Test
    void aDigestDecidesWhichImageRuns() {
        String digest = "@sha256:" + "a".repeat(64);
        BiPredicate<String, String> runs =
                (wanted, live) -> ImageReference.parse(wanted).isRunAs(ImageReference.split(live));

        assertThat(runs.test("nginx:1", "docker.io/library/nginx:1" + digest)).isTrue();
        assertThat(runs.test("web:2" + digest, "web:1" + digest)).isTrue();
        assertThat(runs.test("web:2" + digest, "web:2")).isFalse();
        assertThat(runs.test("web:2", "web:1")).isFalse();
        assertThat(runs.test("web:2", "r.test/web:2")).isFalse();
    }
}
