package io.jenkins.plugins.gitopsapply.promote.edit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.difflib.DiffUtils;
import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.manifest.DocumentParser;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;

/**
 * Runs the cases in {@code promote/edit}. Each has files, a target, one edit, and the lines that change or the refusal.
 * With {@code renders}, Kustomize or Helm must give these images from the edited files.
 */
class EditCasesTest {
    private static final String DIGEST = "sha256:" + "a".repeat(64);
    private static final String OLD_DIGEST = "sha256:" + "b".repeat(64);

    @TempDir
    private Path directory;

    @TestFactory
    Stream<DynamicTest> editsOrRefuses() {
        return Stream.of("set", "kustomize", "plain", "helm", "chart-version")
                .flatMap(table -> Json.items(table(table).path("cases")))
                .map(each -> DynamicTest.dynamicTest(each.path("name").asText(), () -> check(each)));
    }

    @TestFactory
    Stream<DynamicTest> knowsWhichFilesATargetReads() {
        return Json.items(table("reads").path("cases"))
                .map(each -> DynamicTest.dynamicTest(each.path("name").asText(), () -> {
                    Snapshot snapshot = MemoryRepository.of(texts(each.path("files")));
                    assertThat(snapshot.walk(""))
                            .filteredOn(file -> target(each).reads(snapshot, file))
                            .as(each.path("name").asText())
                            .containsExactlyInAnyOrderElementsOf(Json.strings(each.path("reads")));
                    if (each.has("identity")) {
                        assertThat(target(each).identity())
                                .isEqualTo(each.path("identity").asText());
                    }
                }));
    }

    private static JsonNode table(String name) {
        try {
            String text = Files.readString(Path.of("src/test/resources/promote/edit", name + ".yaml"));
            var options = new LoaderOptions();
            options.setMaxAliasesForCollections(1000);
            return Json.tree(new Yaml(options)
                    .load(text.replace("OLD_DIGEST", OLD_DIGEST).replace("DIGEST", DIGEST)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Map<String, String> texts(JsonNode files) {
        return files.properties().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, file -> file.getValue().asText()));
    }

    private static SourceFiles target(JsonNode each) {
        ObjectNode flux = Json.object().set("spec", each.path("flux"));
        if (each.has("release")) {
            return SourceFiles.ofHelmRelease(
                    each.path("release"), flux, each.path("localChart").asBoolean());
        }
        if (each.has("application")) {
            ObjectNode application = Json.object().set("spec", each.path("application"));
            application.putObject("metadata").put("name", "web").put("namespace", "argocd");
            return SourceFiles.ofApplication(
                    application, each.path("sourceName").textValue());
        }
        SourceFiles files = each.has("flux")
                ? SourceFiles.ofKustomization(flux)
                : SourceFiles.ofFolder(each.path("folder").asText());
        return each.has("declaring") ? files.declaring(each.path("declaring")) : files;
    }

    private static RepositoryEditor editor(JsonNode each, Snapshot snapshot) {
        return new RepositoryEditor(
                snapshot,
                source -> Optional.ofNullable(each.get("otherFiles")).map(files -> MemoryRepository.of(texts(files))));
    }

    private static List<ValueEdit> edit(JsonNode each, RepositoryEditor editor) {
        if (each.hasNonNull("image")) {
            return editor.setImage(
                    target(each), ImageReference.parse(each.path("image").asText()));
        }
        return each.has("set")
                ? editor.set(
                        target(each), each.path("set").asText(), each.path("to").asText())
                : editor.setChartVersion(target(each), each.path("chartVersion").asText());
    }

    private void check(JsonNode each) throws IOException {
        String name = each.path("name").asText();
        Snapshot before = MemoryRepository.of(texts(each.path("files")));
        RepositoryEditor editor = editor(each, before);
        if (each.has("refused")) {
            assertThatThrownBy(() -> edit(each, editor), name)
                    .isInstanceOfSatisfying(
                            Failure.class,
                            failure -> assertThat(failure.explanation().code()).isEqualTo(ErrorCode.INVALID_INPUT))
                    .hasMessageContainingAll(Json.strings(each.path("refused")).toArray(String[]::new));
            assertThat(editor.changedFiles()).isEmpty();
            return;
        }
        List<ValueEdit> edits = edit(each, editor);
        Snapshot after = before.with(editor.changedFiles());
        assertThat(diff(before, after)).as(name).isEqualTo(each.path("diff").asText());
        assertThat(edits).isNotEmpty().allSatisfy(edit -> {
            assertThat(ValueLocation.parse(edit.location().toString())).contains(edit.location());
            assertThat(edit.location().readIn(before)).isEqualTo(Optional.ofNullable(edit.before()));
            assertThat(edit.location().readIn(after)).isEqualTo(Optional.ofNullable(edit.after()));
            assertThat(!(each.has("application") || each.has("flux"))
                            || target(each).reads(after, edit.location().file()))
                    .as("%s: a revert finds the promotion by the files that the target reads", name)
                    .isTrue();
        });

        RepositoryEditor rerun = editor(each, after);
        List<ValueEdit> again = edit(each, rerun);
        assertThat(again).as(name).noneMatch(ValueEdit::changes);
        assertThat(rerun.changedFiles()).as(name).isEmpty();
        assertThat(diff(before, MemoryRepository.restored(after, before, after, edits)))
                .as(name)
                .isEmpty();

        assertThat(diff(before, MemoryRepository.restored(after, before, after, again)))
                .as("%s: reverted by a rerun", name)
                .isEmpty();

        if (each.has("renders")) {
            List<String> rendered = render(after, Json.strings(each.path("with")));
            assertThat(rendered).as(name).containsExactlyInAnyOrderElementsOf(Json.strings(each.path("renders")));
            ImageReference wanted = ImageReference.parse(each.path("image").asText());
            ImageReference predicted =
                    editor.imageOf(target(each), wanted.name()).orElseThrow();
            assertThat(rendered).as(name).contains(predicted.toString());
        }
    }

    /** The name of each changed file, then its removed and added lines. */
    private static String diff(Snapshot before, Snapshot after) {
        var diff = new StringBuilder();
        for (String path : before.changedPaths(after)) {
            diff.append(path).append('\n');
            Function<Snapshot, List<String>> lines =
                    snapshot -> List.of(MemoryRepository.text(snapshot, path).split("\n", -1));
            DiffUtils.diff(lines.apply(before), lines.apply(after)).getDeltas().forEach(delta -> {
                delta.getSource()
                        .getLines()
                        .forEach(line -> diff.append('-').append(line).append('\n'));
                delta.getTarget()
                        .getLines()
                        .forEach(line -> diff.append('+').append(line).append('\n'));
            });
        }
        return diff.toString();
    }

    /** @param command its words that start with a slash are paths in the snapshot */
    private List<String> render(Snapshot snapshot, List<String> command) throws IOException {
        Path root = Files.createTempDirectory(directory, "case");
        for (String path : snapshot.walk("")) {
            Files.createDirectories(root.resolve(path).resolveSibling(""));
            Files.write(root.resolve(path), snapshot.read(path).orElseThrow());
        }
        String output = Program.run(
                        "",
                        command.stream()
                                .map(word -> word.startsWith("/") ? root + word : word)
                                .toArray(String[]::new))
                .succeeded();
        return DocumentParser.parse(InputText.of("output", output)).stream()
                .flatMap(document -> document.tree().findValuesAsText("image").stream())
                .toList();
    }
}
