package io.jenkins.plugins.gitopsapply.argocd;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.schema.Schema;
import io.jenkins.plugins.gitopsapply.argocd.schema.SchemaType;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * For random specs A and B: apply A, apply B, and the live spec means B. The oracle is Argo CD itself: it is given B
 * directly under another name, and the two objects that Kubernetes then holds must be the same.
 */
class RoundTripTest {
    private static final int ROUNDS = Integer.getInteger("rounds", 6);

    private static SchemaType specType(String definition) {
        try (var log = new RunLog(line -> {})) {
            var context = RunContext.starting(RunOptions.of(RunAction.PLAN, Duration.ofMinutes(1)), log);
            var client = new ArgoCdClient(ManifestRun.connection(ManifestRun.token()), context);
            return Schema.of(client, client.readServerInfo()).type(definition);
        }
    }

    private static ManifestRun manifest(String kind, String name, JsonNode spec) {
        return ManifestRun.given("{kind: %s, metadata: {name: %s}, spec: %s}".formatted(kind, name, spec))
                .unvalidated();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4})
    void anApplicationEndsUpAsDeclared(long seed) {
        SchemaType type = specType("v1alpha1ApplicationSpec");
        var specs = new RandomSpecs(seed);
        String name = Lab.unique("random");
        for (int round = 0; round < ROUNDS; round++) {
            ObjectNode spec = specs.application(type);
            manifest("Application", name, spec).settle();

            ManifestRun.asAdmin(
                    "POST",
                    "applications?validate=false&upsert=true",
                    "{\"metadata\":{\"name\":\"%s-oracle\"},\"spec\":%s}".formatted(name, spec));
            assertThat(Cluster.application(name).path("spec"))
                    .as("%s", spec)
                    .isEqualTo(Cluster.application(name + "-oracle").path("spec"));
            specs.mutated(spec)
                    .ifPresent(other -> assertThat(manifest("Application", name, other)
                                    .plan()
                                    .succeeded()
                                    .changed())
                            .as("%s%n%s", spec, other)
                            .isTrue());
        }
        Stream.of(name, name + "-oracle").forEach(each -> Cluster.delete("applications", "argocd", each));
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void aProjectEndsUpAsDeclared(long seed) {
        SchemaType type = specType("v1alpha1AppProjectSpec");
        var specs = new RandomSpecs(seed);
        String name = Lab.unique("random");
        for (int round = 0; round < ROUNDS; round++) {
            ObjectNode spec = specs.project(type, name);
            manifest("AppProject", name, spec).settle();

            String oracle = Lab.unique("oracle");
            ManifestRun.asAdmin(
                    "POST",
                    "projects",
                    "{\"project\":{\"metadata\":{\"name\":\"%s\"},\"spec\":%s}}"
                            .formatted(oracle, spec.toString().replace(name, oracle)));
            assertThat(Cluster.project(name).path("spec").toString())
                    .isEqualTo(Cluster.project(oracle).path("spec").toString().replace(oracle, name));
            specs.mutated(spec)
                    .ifPresent(other -> assertThat(manifest("AppProject", name, other)
                                    .plan()
                                    .succeeded()
                                    .changed())
                            .as("%s%n%s", spec, other)
                            .isTrue());
        }
    }

    /** Differences that vanish if zeros are pruned without care. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ""                              | ""                                        | syncPolicy: {automated: {}}
            ""                              | ""                                        | revisionHistoryLimit: 0
            ""                              | syncPolicy: {retry: {backoff: {}}}        | syncPolicy: {retry: {backoff: {factor: 0}}}
            ""                              | ""                                        | syncPolicy: {managedNamespaceMetadata: {}}
            plugin: {}                      | ""                                        | ""
            helm: {valuesObject: {}}        | ""                                        | ""
            helm: {valuesObject: {a: null}} | ""                                        | ""
            kustomize: {commonLabels: {a: ''}} | ""                                     | ""
            """)
    void aZeroThatCountsIsAChange(String source, String before, String after) {
        String name = Lab.unique("zero");
        ManifestRun.given(Manifests.application(name, "", "", before))
                .unvalidated()
                .apply()
                .succeeded();
        JsonNode old = Cluster.application(name).path("spec");
        assertThat(ManifestRun.given(Manifests.application(name, "", source, after))
                        .unvalidated()
                        .settle()
                        .changed())
                .isTrue();
        assertThat(Cluster.application(name).path("spec")).isNotEqualTo(old);
        Cluster.delete("applications", "argocd", name);
    }
}
