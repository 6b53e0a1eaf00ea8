package io.jenkins.plugins.gitopsapply.plan;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ComparisonTest {
    private final Secrets secrets = new Secrets();

    private Comparison compare(String before, String after) {
        return Comparison.of(Cluster.tree(before), Cluster.tree(after), secrets, Set.of());
    }

    @Test
    void anInsertedItemIsOneDifference() {
        assertThat(compare(
                                "list: [{name: a, v: 1}, {name: c, v: 3}]",
                                "list: [{name: b}, {name: a, v: 1}, {name: c, v: 4}]")
                        .fields())
                .extracting(FieldChange::path)
                .containsExactly("/list/0", "/list/2/v");
    }

    @Test
    void showsTheChangedLineOfALongText() {
        assertThat(compare("values: \"a: 1\\nb: 2\\n\"", "values: \"a: 1\\nb: 3\\n\"")
                        .diff())
                .isEqualTo("@@ -1,3 +1,3 @@\n values: |\n   a: 1\n-  b: 2\n+  b: 3\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "valuesObject: {db: {password: VALUE}}",
                "valuesObject: {secrets: {stripe: [VALUE]}}",
                "valuesObject: {AWS_SECRET_ACCESS_KEY: VALUE}",
                "valuesObject: {env: [{name: API_KEY, value: VALUE}]}",
                "parameters: [{name: auth.apiToken, value: VALUE}]",
                "values: \"😀: 1\\ndb: {password: 'VALUE'}\\n\"",
                "values: \"privateKey: |\\n  first line\\n  VALUE\\nother: 1\\n\"",
                "values: \"{{ if .x }}\\npassword: VALUE\\n{{ end }}\"",
                "repoURL: 'https://ci:VALUE@example.com/repo'",
                "{kind: Secret, stringData: {anything: VALUE}}",
                "patch: '{kind: Secret, data: {anything: VALUE}}'"
            })
    void masksASecretButShowsThatItChanged(String template) {
        Comparison comparison = compare(template.replace("VALUE", "old-value"), template.replace("VALUE", "new-value"));
        assertThat(Json.write(comparison)).doesNotContain("old-value", "new-value");
        assertThat(comparison.fields()).hasSize(1);
        assertThat(comparison.diff()).containsPattern("(?m)^\\+.*\\(masked, changed\\)");
    }

    @Test
    void showsSecretsThatSwapPlacesAsChanged() {
        assertThat(compare("{aToken: one, bToken: two}", "{aToken: two, bToken: one}")
                        .diff())
                .contains("+aToken: (masked, changed)");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "existingSecret",
                "tls.secretName",
                "passCredentials.enabled",
                "imagePullSecrets",
                "bypass",
                "topologyKey"
            })
    void leavesNamesOfSecretsReadable(String key) {
        assertThat(compare(key + ": one", key + ": two").diff()).contains("+" + key + ": two");
    }

    @Test
    void aDigestDoesNotDependOnASecret() {
        UnaryOperator<String> digest = password -> Plan.of(
                        "server",
                        List.of(),
                        List.of(Change.of(
                                new Subject("Application", "web", null),
                                Change.Action.UPDATE,
                                compare("password: old", "password: " + password))))
                .digest();
        assertThat(digest.apply("guess-1")).isEqualTo(digest.apply("guess-2"));
    }

    @Test
    void masksEncodedFormsInAnyText() {
        secrets.add("p@ss \"word\"");
        assertThat(secrets.mask("p@ss \"word\" p%40ss+%22word%22 cEBzcyAid29yZCI= p@ss \\\"word\\\""))
                .isEqualTo("(masked) (masked) (masked)= (masked)");
    }

    @Test
    void saysWhenOnlyASecretOfAFileChanges() {
        var file = new Subject("File", "values.yaml", null);
        String before = "replicas: 1\n---\npassword: open-sesame\n";

        Change rotated =
                Change.ofYamlFile(file, Change.Action.UPDATE, before, before.replace("open", "close"), new Secrets());
        Change scaled = Change.ofYamlFile(file, Change.Action.UPDATE, before, before.replace("1", "2"), new Secrets());

        assertThat(rotated.notes()).containsExactly("Masked values in this file change.");
        assertThat(scaled.notes()).isEmpty();
        assertThat(scaled.diff()).contains("+replicas: 2", "password: (masked)");
        assertThat(rotated + " " + scaled).doesNotContain("sesame");
    }
}
