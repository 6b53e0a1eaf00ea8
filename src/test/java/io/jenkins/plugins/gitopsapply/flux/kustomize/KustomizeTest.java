package io.jenkins.plugins.gitopsapply.flux.kustomize;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.manifest.DocumentParser;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.manifest.YamlText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each case is the rest of a kustomization; the real kustomize says what it means. */
class KustomizeTest {
    private static final Path CASES = Path.of("src/test/resources/io/jenkins/plugins/gitopsapply/flux/kustomize");

    @TempDir
    Path repository;

    static Stream<Named<String>> built() throws IOException {
        return cases("built.yaml");
    }

    static Stream<Named<String>> refused() throws IOException {
        return cases("refused.yaml");
    }

    private static Stream<Named<String>> cases(String file) throws IOException {
        return Stream.of(Files.readString(CASES.resolve(file)).split("(?m)^---\\R"))
                .map(text -> Named.of(text.lines().findFirst().orElseThrow().substring(2), text));
    }

    private void lay(String kustomization) throws IOException {
        Path flux = Files.createDirectories(repository.resolve("flux"));
        Path shared = Files.createDirectories(repository.resolve("shared"));
        Files.copy(CASES.resolve("objects.yaml"), flux.resolve("objects.yaml"));
        Files.writeString(
                flux.resolve("kustomization.yaml"),
                kustomization + (kustomization.contains("\nresources:") ? "" : "resources: [objects.yaml]\n"));
        Files.writeString(
                flux.resolve("operations.yaml"), "---\r\n# Two\r\n- {op: replace, path: /spec/replicas, value: 2}\r\n");
        Files.writeString(
                flux.resolve("merge.yaml"),
                "apiVersion: v1\nkind: ServiceAccount\nmetadata: {name: source-controller, namespace: flux-system, labels: {a: b}}\n");
        Files.writeString(flux.resolve("scaler.yaml"), """
    {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: scaler, namespace: flux-system},
     spec: {scaleTargetRef: {kind: Deployment, name: helm-controller}}}
    """);
        Files.writeString(flux.resolve("comment.yaml"), "---\n# Nothing yet\n");
        Files.writeString(shared.resolve("kustomization.yml"), "resources: [map.yaml]\nnamespace: flux-system\n");
        Files.writeString(shared.resolve("map.yaml"), "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: shared}\n");
        for (String folder : List.of("shard", "component")) {
            Files.copy(
                    CASES.resolve(folder + ".yaml"),
                    Files.createDirectories(flux.resolve(folder)).resolve("kustomization.yaml"));
        }
    }

    private List<ObjectNode> build() {
        return new Kustomize(path -> Optional.of(repository.resolve(path))
                        .filter(Files::isRegularFile)
                        .map(file -> InputText.of(path, read(file))))
                .build("flux");
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @ParameterizedTest
    @MethodSource("built")
    void buildsWhatKustomizeBuilds(String kustomization) throws IOException {
        lay(kustomization);
        assertSameAsKustomize();
    }

    private void assertSameAsKustomize() {
        String real = Program.run(
                        "", "kustomize", "build", "--load-restrictor=LoadRestrictionsNone", repository + "/flux")
                .succeeded();

        assertThat(build().stream()
                        .map(object -> YamlText.of(Json.sorted(object)))
                        .sorted()
                        .collect(joining("---\n")))
                .isEqualTo(DocumentParser.parse(InputText.of("real", real)).stream()
                        .map(each -> YamlText.of(Json.sorted(each.tree())))
                        .sorted()
                        .collect(joining("---\n")));
    }

    @Test
    void buildsAShardOfTheRealControllers() throws IOException {
        lay("");
        Files.writeString(
                repository.resolve("flux/objects.yaml"),
                Program.run("", "flux", "install", "--export").succeeded());
        Files.writeString(repository.resolve("flux/kustomization.yaml"), """
    resources: [objects.yaml, shard]
    patches:
      - target: {kind: Deployment, name: (source|kustomize|helm)-controller, annotationSelector: '!sharding.fluxcd.io/role'}
        patch: '- {op: add, path: /spec/template/spec/containers/0/args/0, value: "--watch-label-selector=!sharding.fluxcd.io/key"}'
    """);

        assertThat(build())
                .extracting(object -> Json.text(object, "/metadata/name"))
                .contains("helm-controller-b", "helm-controller");
        assertSameAsKustomize();
    }

    @ParameterizedTest
    @MethodSource("refused")
    void refusesTheRestWithFileAndLine(String kustomization) throws IOException {
        lay(kustomization);

        assertThatThrownBy(this::build)
                .isInstanceOf(Failure.class)
                .hasMessageStartingWith("flux/kustomization.yaml:2")
                .hasMessageContaining(
                        kustomization.lines().findFirst().orElseThrow().substring(2));
    }
}
