package io.jenkins.plugins.gitopsapply.argocd.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NumberSpellingTest {
    private static ManifestRun helm(String settings) {
        return ManifestRun.given(Manifests.application(
                        Lab.unique("number"), "", "targetRevision: 1.10, helm: {" + settings + "}", ""))
                .unvalidated();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            valuesObject: {tag: 1.10}              | valuesObject.tag is the number 1.10, which would become 1.1
            valuesObject: {a: {imageTag: 010}}     | valuesObject.a.imageTag is the number 010, which would become 8
            valuesObject: {gitSha: 1e3}            | valuesObject.gitSha is the number 1e3, which would become 1000
            valuesObject: {versions: [1.9, 2.0]}   | valuesObject.versions[1] is the number 2.0, which would become 2
            values: 'db: {PG_VERSION: 1_0}'        | values sets PG_VERSION to the number 1_0, which would become 10
            values: 'tag: ${TAG}'                  | values sets tag to the number 1.20, which would become 1.2
            """)
    void isRefusedForATagOrAVersion(String settings, String problem) {
        assertThat(helm(settings)
                        .variables(Map.of("TAG", "1.20"), Map.of())
                        .plan()
                        .failure())
                .contains("in.yaml:4: ", "spec.source.helm." + problem, "quote it");
    }

    @Test
    void getsAWarningElsewhereThatQuotesNoSecret() {
        RunResult result = helm("valuesObject: {ratio: 0.50, mode: 0644, password: 04711, tag: 20240101}")
                .plan();

        assertThat(result.succeeded().warnings())
                .satisfiesExactly(
                        warning -> assertThat(warning).contains("ratio is the number 0.50, which would become 0.5"),
                        warning -> assertThat(warning).contains("mode is the number 0644, which would become 420"),
                        warning -> assertThat(warning).contains("password is a number"),
                        warning -> assertThat(warning)
                                .contains("20240101, which a Helm template prints with an exponent"));
        assertThat(result.everything()).doesNotContain("04711", "2505,");
    }

    @Test
    void whatKeepsItsSpellingGetsNoWarning() {
        String settings = "parameters: [{name: tag, value: 1.10}], values: 'a: {tag: \"1.10\", version: !!str 010}', "
                + "valuesObject: {tag: '1.10', version: 1.5, revision: 0, a: -3, b: 0.0001, bytes: 10000000}";

        assertThat(helm(settings).plan().succeeded().warnings()).isEmpty();
    }
}
