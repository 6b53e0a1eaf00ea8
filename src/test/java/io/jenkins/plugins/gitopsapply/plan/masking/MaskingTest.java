package io.jenkins.plugins.gitopsapply.plan.masking;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.Samples;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.FieldChange;
import io.jenkins.plugins.gitopsapply.plan.Leaves;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class MaskingTest {
    private final Secrets secrets = new Secrets();

    private static Stream<String> cases(String file) throws IOException {
        return Json.items(Cluster.tree(Files.readString(Path.of("src/test/resources/masking", file))))
                .map(Json::write);
    }

    static Stream<String> masked() throws IOException {
        return cases("masked.yaml");
    }

    static Stream<String> readable() throws IOException {
        return cases("readable.yaml");
    }

    private Comparison compare(JsonNode before, JsonNode after) {
        return Comparison.of(before, after, secrets, Set.of());
    }

    @ParameterizedTest
    @MethodSource("masked")
    void masksTheSecretAloneAndShowsThatItChanged(String template) {
        JsonNode before = Json.parse(template.replace("VALUE", "old0word"));
        JsonNode after = Json.parse(template.replace("VALUE", "new1word"));

        Comparison comparison = compare(before, after);

        assertThat(Json.write(comparison)).doesNotContain("old0", "new1", "1word");
        assertThat(comparison.diff()).containsPattern("(?m)^\\+.*\\(masked, changed\\)");
        assertThat(Redaction.of(after, secrets, Set.of()).toString().split("KEPT", -1))
                .hasSameSizeAs(template.split("KEPT", -1));
        assertThat(Redaction.fingerprint(before, Set.of())).isEqualTo(Redaction.fingerprint(after, Set.of()));
    }

    @ParameterizedTest
    @MethodSource("readable")
    void leavesOrdinaryValuesUnmasked(String json) {
        JsonNode tree = Json.parse(json);

        assertThat(Redaction.of(tree, secrets, Set.of())).isEqualTo(tree);
        assertThat(secrets.mask(json)).isEqualTo(json);
    }

    @Test
    void masksASecretWhereverItLiesInALongerBase64Value() {
        Samples.forEach(300, samples -> {
            String secret = samples.word() + samples.join(5, "?", ">", "~", "é") + "s3cr";
            byte[] whole = (samples.word() + ":" + secret + samples.pick("", "\n", "@h", "@ho")).getBytes(UTF_8);
            var known = new Secrets();
            known.add(secret);

            for (Base64.Encoder encoder : List.of(Base64.getEncoder(), Base64.getUrlEncoder())) {
                String encoded = encoder.encodeToString(whole);
                String shown = known.mask("auth: " + encoded + " kept");
                assertThat(shown).matches("auth: \\S*\\(masked\\)\\S* kept");
                assertThat(shown.length() - "auth: (masked) kept".length())
                        .isLessThan(encoded.length() - secret.length());
            }
        });
    }

    @Test
    void masksASecretInAKeyAndKeepsSuchKeysApart() {
        secrets.add("first-word");
        secrets.add("second-word");

        Comparison comparison = compare(
                Cluster.tree("{users: {first-word: admin}}"),
                Cluster.tree("{users: {first-word: reader, second-word: admin}, list: [{a/first-word: 1}]}"));

        assertThat(Json.write(comparison)).doesNotContain("-word");
        assertThat(comparison.fields())
                .extracting(FieldChange::path)
                .containsExactly("/list", "/users/(masked)", "/users/(masked) 2");
        assertThat(comparison.diff()).contains("+  (masked): reader", "+  (masked) 2: admin");
    }

    @Test
    void masksAllOfASecretThatLooksLikeSyntax() {
        secrets.add("head &tail=1 #end");
        JsonNode tree =
                Cluster.tree("{url: 'https://h/?token=head &tail=1 #end', values: \"password: head &tail=1 #end\\n\"}");

        assertThat(Redaction.of(tree, secrets, Set.of()).toString()).doesNotContain("head", "tail", "end");
    }

    @Test
    void masksARecordedValueThatStaysBesideAChange() {
        Comparison comparison = Comparison.of(
                Cluster.tree("{a: earlier-word, b: 1}"),
                Cluster.tree("{a: earlier-word, b: 2}"),
                secrets,
                Set.of("/a"));

        assertThat(comparison.diff()).contains(" a: (masked)\n", "+b: 2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            s3cr3t-x | as3cr3t-xy        | a(masked)y
            shop     | db/shop, workshop | db/(masked), workshop
            4711     | pin=4711 x47110   | pin=(masked) x47110
            1        | 1 to update       | 1 to update
            1        | 1                 | (masked)
            argocd   | argocd.argoproj.io | argocd.argoproj.io
            admin    | admin             | (masked)
            """)
    void aShortOrCommonSecretOfTheBuildIsMaskedOnlyWhereItStandsAlone(String secret, String text, String shown) {
        secrets.addIndirect(secret);

        assertThat(secrets.mask(text)).isEqualTo(shown);
        assertThat(secrets.hasIndirect(text)).isEqualTo(!text.equals(shown));
    }

    @Test
    void garbledTextIsMaskedWithoutAnError() throws IOException {
        List<JsonNode> trees =
                Stream.concat(masked(), readable()).map(Json::parse).toList();
        Samples.forEach(1_000, samples -> {
            JsonNode tree = Json.mapText(samples.pick(trees), samples::garbled);

            assertThat(Leaves.of(Redaction.of(tree, new Secrets(), Set.of()))).hasSameSizeAs(Leaves.of(tree));
        });
    }

    @Test
    void aLongTextDoesNotOverflowTheStack() {
        for (String piece : List.of("a", "a ", "$A ", "{{ a }}", "\\\"", "\n  a", "password=", "://a", "-")) {
            for (String start : List.of("", "password=", "password=\"", "{{ if }}: [\npassword: |")) {
                String text = start + piece.repeat(5_000) + "@";
                JsonNode tree = Json.object().put("values", text).put("token", text + "!");

                assertThat(Json.text(Redaction.of(tree, new Secrets(), Set.of()), "/token"))
                        .isEqualTo(Secrets.MASK);
            }
        }
    }
}
