package io.jenkins.plugins.gitopsapply.manifest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.Samples;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class VariablesTest {
    private static String awkward(Samples samples) {
        return "x"
                + samples.join(
                        6, "${A}", "${B}", "$1", "\\", "'", "\"", "\n", ": ", "- ", "#", "}", "{", "---", "*a", "é",
                        " ");
    }

    @Test
    void aValueArrivesWholeAndNeverAltersTheStructure() {
        Samples.forEach(500, samples -> {
            String plain = awkward(samples);
            String secret = awkward(samples);
            var written = new StringBuilder("v");
            var meant = new StringBuilder("v");
            for (int pieces = 1 + samples.below(5); pieces > 0; pieces--) {
                String piece = samples.pick("${A}", "${B}", "${OTHER}", "$values/", "$A", "${A", "-");
                written.append(piece).append('.');
                meant.append(piece.equals("${A}") ? plain : piece.equals("${B}") ? secret : piece)
                        .append('.');
            }
            String scalar = samples.pick("%s", "'%s'", "\"%s\"", "|-\n    %s").replace("%s", written);
            var problems = new Problems();

            List<Document> documents = ManifestInput.of(
                            InputText.of("in", "spec:\n  value: " + scalar + "\n  other: kept\n"),
                            new Variables(Map.of("A", plain), Map.of("B", secret)))
                    .read(problems);

            problems.throwIfAny();
            assertThat(documents).singleElement().satisfies(document -> {
                assertThat(document.tree().path("spec"))
                        .isEqualTo(Json.object().put("value", meant.toString()).put("other", "kept"));
                assertThat(document.secretPointers()).hasSize(written.indexOf("${B}") < 0 ? 0 : 1);
            });
        });
    }

    @Test
    void aGarbledManifestIsReadOrRefusedWithItsLine() {
        String manifest =
                "kind: List\nitems:\n- &a {kind: X, spec: {n: 0x1F, t: '${A}'}}\n- <<: *a\n  text: |\n    ${A}\n  j: '{\"a\": \"${A}\"}'\n";
        Samples.forEachAcceptingSome(2_000, samples -> {
            var problems = new Problems();
            ManifestInput.of(InputText.of("in", samples.garbled(manifest)), new Variables(Map.of("A", "1"), Map.of()))
                    .read(problems);
            problems.failure()
                    .ifPresent(failure -> assertThat(failure.getMessage()).containsPattern("in:\\d+: "));
            return problems.isEmpty();
        });
    }

    @Test
    void aUserNameWithoutAValueIsNeverWritten() {
        var variables = new Variables(Map.of(), Map.of("GIT", "a-password", "GIT_USR", Variables.NO_VALUE));

        assertThatThrownBy(variables::requireValues).hasMessageContaining("GIT_USR is blank");
    }
}
