package io.jenkins.plugins.gitopsapply.promote.edit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.Samples;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.manifest.KeyPath;
import io.jenkins.plugins.gitopsapply.promote.edit.yaml.Assignment;
import io.jenkins.plugins.gitopsapply.promote.edit.yaml.YamlFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;

/** Edits generated YAML. SnakeYAML's own loader says what the text means before and after. */
class RandomEditTest {
    private static final String FILE = "file.yaml";
    private static final List<String> VALUES = List.of(
            "v2",
            "1e3",
            "0123",
            "1_000",
            "no",
            "null",
            "",
            " x",
            "a: b",
            "a #b",
            "it's",
            "\"q\"",
            "😀",
            "a\nb",
            "x\n",
            "*a",
            "[x], {y}",
            "r.test:5000/web:1",
            "12:30",
            "2026-01-02",
            "\\$1",
            "\u0085\u007f",
            "- x");

    @Test
    void replacesOnlyTheBytesOfTheValue() {
        Samples.forEachAcceptingSome(200, samples -> {
            var yaml = new RandomYaml(samples);
            if (yaml.scalars().isEmpty()) {
                return false;
            }
            RandomYaml.GeneratedScalar scalar = samples.pick(yaml.scalars());
            String value = samples.pick(VALUES);

            String edited = check(yaml.text(), scalar.document(), scalar.key(), value);

            assertThat(edited)
                    .startsWith(yaml.text().substring(0, scalar.start()))
                    .endsWith(yaml.text().substring(scalar.end()));
            return true;
        });
    }

    @Test
    void addsKeysAndItemsWithoutRemovingAByte() {
        Samples.forEach(200, samples -> {
            var yaml = new RandomYaml(samples);
            RandomYaml.GeneratedMapping mapping = samples.pick(yaml.mappings());
            KeyPath added = KeyPath.parse(samples.pick("new", "new.deep.er", "new[name=web].tag", "new[0]"))
                    .orElseThrow();

            String edited = check(yaml.text(), mapping.document(), mapping.key().then(added), samples.pick(VALUES));

            int kept = 0;
            for (int i = 0; i < edited.length() && kept < yaml.text().length(); i++) {
                kept += edited.charAt(i) == yaml.text().charAt(kept) ? 1 : 0;
            }
            assertThat(kept).as(edited).isEqualTo(yaml.text().length());
            assertThat(edited.endsWith("\n")).isEqualTo(yaml.text().endsWith("\n"));
            assertThat(edited).doesNotContainPattern(yaml.text().contains("\r") ? "[^\r]\n" : "\r");
        });
    }

    @Test
    void removesAnyKeyAndNoOtherValue() {
        Samples.forEachAcceptingSome(200, samples -> {
            var yaml = new RandomYaml(samples);
            YamlFile file = YamlFile.parse(FILE, yaml.text().getBytes(UTF_8));
            RandomYaml.GeneratedMapping mapping = samples.pick(yaml.mappings());
            List<JsonNode> expected = load(yaml.text());
            ObjectNode parent = (ObjectNode) mapping.key().in(expected.get(mapping.document()));
            List<String> keys = Json.keys(parent).stream()
                    .filter(key -> !key.matches("merged|shared|last"))
                    .toList();
            if (parent.size() < 2 || keys.isEmpty()) {
                return false;
            }
            String key = samples.pick(keys);
            parent.remove(key);

            YamlFile edited = file.with(
                    List.of(new Assignment(mapping.document(), mapping.key().then(key), null)));

            assertThat(load(new String(edited.bytes(), UTF_8))).isEqualTo(expected);
            return true;
        });
    }

    @Test
    void editsOrRefusesGarbledText() {
        Samples.forEachAcceptingSome(200, samples -> {
            var yaml = new RandomYaml(samples);
            RandomYaml.GeneratedMapping mapping = samples.pick(yaml.mappings());
            RepositoryEditor editor =
                    MemoryRepository.editor(MemoryRepository.of(Map.of(FILE, samples.garbled(yaml.text()))));
            String key = fileAndKey(mapping.document(), mapping.key().then("new"));

            Optional<List<ValueEdit>> edits = Samples.unlessRefused(
                    () -> editor.set(SourceFiles.ofFolder(""), samples.oneIn(3) ? samples.garbled(key) : key, "x"));

            assertThat(editor.changedFiles().isEmpty()).isEqualTo(edits.isEmpty());
            return edits.isPresent();
        });
    }

    private static String fileAndKey(int document, KeyPath key) {
        return FILE + ":" + KeyPath.of("name=d" + document).then(key);
    }

    /** Sets a value, checks what the file means now, and restores it. */
    private static String check(String text, int document, KeyPath key, String value) {
        Snapshot before = MemoryRepository.of(Map.of(FILE, text));
        RepositoryEditor editor = MemoryRepository.editor(before);
        List<ValueEdit> edits = editor.set(SourceFiles.ofFolder(""), fileAndKey(document, key), value);
        Snapshot after = before.with(editor.changedFiles());
        String edited = MemoryRepository.text(after, FILE);

        assertThat(key.in(load(edited).get(document))).as(edited).isEqualTo(TextNode.valueOf(value));
        String pointer = "/" + document
                + key.steps().stream()
                        .takeWhile(step -> !step.equals("new"))
                        .map(step -> "/" + step)
                        .collect(joining()) + (key.steps().contains("new") ? "/new" : "");
        assertThat(scalarsBeside(edited, pointer)).as(edited).isEqualTo(scalarsBeside(text, pointer));
        assertThat(MemoryRepository.text(MemoryRepository.restored(after, before, after, edits), FILE))
                .isEqualTo(text);

        // A later commit keeps the revert from going back to the old file as a whole.
        String later = "\n---\nlater: 1".replace("\n", text.contains("\r") ? "\r\n" : "\n");
        Snapshot changed = MemoryRepository.with(after, Map.of(FILE, edited + later));
        String restored = MemoryRepository.text(MemoryRepository.restored(changed, before, after, edits), FILE);
        assertThat(restored).isEqualTo(text + later);
        return edited;
    }

    private static Map<String, JsonNode> scalarsBeside(String text, String pointer) {
        Map<String, JsonNode> scalars = Json.scalars(Json.array().addAll(load(text)));
        scalars.keySet().removeIf(each -> each.equals(pointer) || each.startsWith(pointer + "/"));
        return scalars;
    }

    private static List<JsonNode> load(String text) {
        var documents = new ArrayList<JsonNode>();
        new Yaml().loadAll(text).forEach(document -> documents.add(Json.tree(document)));
        return documents;
    }
}
