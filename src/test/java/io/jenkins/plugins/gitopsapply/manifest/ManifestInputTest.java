package io.jenkins.plugins.gitopsapply.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Program;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ManifestInputTest {
    private static final String CLEAN = """
            kind: Application
            metadata:
              name: wéb
            spec:
              url: https://example.com/a
              values: |
                one
                two
            """;

    @TempDir
    Path folder;

    private List<Document> read(String... paths) {
        var problems = new Problems();
        List<Document> documents =
                new ManifestInput(folder.toString(), true, List.of(paths), List.of(), Variables.NONE).read(problems);
        problems.throwIfAny();
        return documents;
    }

    private List<Document> read(byte[] content) throws IOException {
        Files.write(folder.resolve("in.yaml"), content);
        return read("in.yaml");
    }

    static Stream<Arguments> savedForms() {
        String crlf = CLEAN.replace("\n", "\r\n");
        String json =
                "{\n\t\"kind\": \"Application\",\n\t\"metadata\": {\"name\":\"w\\u00e9b\"},\n\t\"spec\": {\"url\": \"https:\\/\\/example.com\\/a\", \"values\": \"one\\ntwo\\n\"}\n}";
        return Stream.of(
                Arguments.of("CRLF", crlf.getBytes(UTF_8)),
                Arguments.of("BOM", ("\uFEFF" + CLEAN).getBytes(UTF_8)),
                Arguments.of("PowerShell's >", ("\uFEFF" + crlf).getBytes(StandardCharsets.UTF_16LE)),
                Arguments.of("UTF-16 BE", CLEAN.getBytes(StandardCharsets.UTF_16)),
                Arguments.of("empty documents", ("---\n# header\n---\n\uFEFF" + CLEAN + "---\n...\n").getBytes(UTF_8)),
                Arguments.of("JSON", json.getBytes(UTF_8)),
                Arguments.of("a JSON array", ("[" + json + "]").getBytes(UTF_8)),
                Arguments.of("kind: List", ("kind: List\nitems:\n-\n" + CLEAN.indent(2)).getBytes(UTF_8)),
                Arguments.of("merge keys", """
                        kind: List
                        base: &base {url: 'https://example.com/a', values: other}
                        later: &later {url: loses}
                        items:
                        - {kind: Application, metadata: {name: wéb}, spec: {values: "one\\ntwo\\n", <<: [*base, *later]}}
                        """.getBytes(UTF_8)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("savedForms")
    void aFileAsPeopleSaveItMeansTheSameAsACleanOne(String form, byte[] content) throws IOException {
        assertThat(read(content))
                .as(form)
                .extracting(document -> (JsonNode) document.tree())
                .containsExactly(Cluster.tree(CLEAN));
    }

    @Test
    @Tag("concurrent")
    void plainScalarsMeanWhatTheyMeanToKubectl() {
        String scalars =
                "y, No, on, OFF, ~, null, 0755, 0o17, 089, 0x1F, 0b11, 1_000, +1, 1e3, 1.5, .5, 1:30, 2024-01-02, 1.2.3, tRue,"
                        + " 9007199254740993, '1', !!str 5, !!int '6', &a 7, *a, 123e4567890";
        String yaml = "apiVersion: example.com/v1\nkind: Any\nmetadata: {name: a}\nspec: {values: [" + scalars + "]}";
        String kubectl = Program.run(yaml, "kubectl", "label", "--local", "-f", "-", "a=b", "-o", "json")
                .succeeded();
        assertThat(SpecNormalizer.withoutZeros(DocumentParser.parse(InputText.of("in", yaml))
                        .get(0)
                        .tree()
                        .path("spec")))
                .isEqualTo(SpecNormalizer.withoutZeros(Json.parse(kubectl).path("spec")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            'a: 1\\n\\tb: 2'             | in.yaml:2: not valid YAML      | Indent with spaces
            'a: 1\\nb: {c: ${TAG}}'      | in.yaml:2: not valid YAML      | in quotes
            '```yaml\\na: 1\\n```'       | in.yaml:1: not valid YAML      | Markdown
            'a:\u00A0x\\nb: 2'           | in.yaml:2: not valid YAML      | no-break spaces
            'a:\\n\u00A0\u00A0b: 2'      | in.yaml:2: this line is not    | no-break spaces
            '// a\\n{\\n\"b\": 2}'       | in.yaml:3: not valid YAML      | // comment
            'a: 1\\nb: 2\\na: 3'         | in.yaml:3: duplicate key "a"   | first on line 1
            'a: 1\\nb: {{ .Values.b }}'  | in.yaml:2: a key must be text  | in quotes
            'a: !vault secret'           | in.yaml:1: the tag !vault      | in quotes
            'a: !!java.io.File [b]'      | in.yaml:1: not valid YAML      | Global tag is not allowed
            'a: &a [*a]'                 | in.yaml:1: this is nested    | refers to itself
            'a: &a {<<: *a}'             | in.yaml:1: this is nested    | refers to itself
            'argocd/web.yaml'            | in.yaml:1: this is a single    | Write a mapping
            '# nothing'                  | in.yaml: there is no manifest  | not empty
            """)
    void badTextIsReportedWithItsLineAndARemedy(String text, String cause, String remedy) {
        assertThatThrownBy(() -> read(text.translateEscapes().getBytes(UTF_8)))
                .isInstanceOf(Failure.class)
                .hasMessageStartingWith(cause)
                .hasMessageContaining(remedy);
    }

    @ParameterizedTest
    @ValueSource(strings = {"ISO-8859-1", "UTF-16LE", "UTF-16BE", "UTF-32", "X-UTF-32LE-BOM"})
    void refusesAnotherEncodingInsteadOfGuessing(String encoding) {
        for (String text : List.of(CLEAN, "kind: Application\n" + "# padding\n".repeat(2000) + "name: é")) {
            assertThatThrownBy(() -> read(text.getBytes(Charset.forName(encoding))))
                    .hasMessageStartingWith("in.yaml:")
                    .hasMessageContaining("ave the file as UTF-8.");
        }
    }

    @Test
    void refusesUtf16ThatIsCutOrHasNoByteOrderMark() {
        byte[] marked = CLEAN.getBytes(StandardCharsets.UTF_16);
        byte[] unmarked = "kind: A".getBytes(StandardCharsets.UTF_16LE);

        assertThatThrownBy(() -> read(Arrays.copyOf(marked, marked.length - 1)))
                .hasMessageStartingWith("in.yaml: this is not UTF-8 text");
        assertThatThrownBy(() -> read(unmarked))
                .hasMessageStartingWith(
                        "in.yaml:1: the character U+0000 is not allowed. Remove it, or save the file as UTF-8.");
        assertThatThrownBy(() -> new Variables(
                        Map.of(),
                        Map.of("KEY", InputText.decode("key", unmarked).content())))
                .hasMessageContainingAll("KEY contains the character U+0000", "as UTF-8");
    }

    @Test
    void refusesAliasesThatMultiply() {
        String bomb = "a0: &a0 [x, x]\n"
                + IntStream.range(1, 40)
                        .mapToObj(i -> "a%d: &a%1$d [*a%d, *a%2$d]\n".formatted(i, i - 1))
                        .collect(joining());
        assertThatThrownBy(() -> read(bomb.getBytes(UTF_8))).hasMessageContaining("the input expands to over");
    }

    @Test
    void findsFilesInFoldersAndByGlobOnceEach() throws IOException {
        for (String file :
                List.of("a/one.yaml", "a/deep/two.yml", "a/notes.txt", "a/.hidden/three.yaml", "b[1].json")) {
            Files.createDirectories(requireNonNull(folder.resolve(file).getParent()));
            Files.writeString(folder.resolve(file), "{\"kind\": \"X\"}");
        }
        Function<List<Document>, List<String>> names = documents ->
                documents.stream().map(document -> document.location("")).toList();
        assertThat(names.apply(read("a", "a/one.yaml"))).containsExactly("a/deep/two.yml:1", "a/one.yaml:1");
        assertThat(names.apply(read("a/**/*.y*ml"))).containsExactly("a/deep/two.yml:1", "a/one.yaml:1");
        assertThat(names.apply(read("a/*.yaml", "b[1].json"))).containsExactly("a/one.yaml:1", "b[1].json:1");
        assertThatThrownBy(() -> read("a/*.json", "c.yaml", "../d.yaml"))
                .hasMessageContainingAll(
                        "a/*.json: no manifest file matches", "c.yaml: no such file", "../d.yaml: this is outside");
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void doesNotFollowALinkOutOfTheDirectory(@TempDir Path outside) throws IOException {
        Files.createSymbolicLink(
                folder.resolve("link.yaml"), Files.writeString(outside.resolve("private.yaml"), CLEAN));
        assertThatThrownBy(() -> read(".")).hasMessageStartingWith("link.yaml: this is outside");
    }
}
