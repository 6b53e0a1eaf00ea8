package io.jenkins.plugins.gitopsapply.flux.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.masking.Redaction;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares the rendered manifests with the real flux program's. */
@Tag("concurrent")
class ComponentsTest {
    private static final List<String> OPTIONAL = List.of(
            "helm-controller",
            "notification-controller",
            "image-reflector-controller",
            "image-automation-controller",
            "source-watcher");

    private static String export(InstallOptions options) {
        return Program.run(
                        "",
                        "flux",
                        "install",
                        "--export",
                        "--namespace=" + options.namespace(),
                        "--components=" + String.join(",", options.components()),
                        "--registry=" + options.registry(),
                        "--image-pull-secret=" + options.imagePullSecret(),
                        "--cluster-domain=" + options.clusterDomain(),
                        "--log-level=" + options.logLevel(),
                        "--network-policy=" + options.networkPolicy(),
                        "--watch-all-namespaces=" + options.watchAllNamespaces(),
                        "--toleration-keys=" + String.join(",", options.tolerationKeys()))
                .succeeded();
    }

    private static String render(byte[] manifests, InstallOptions options) {
        return Components.render(
                FluxRelease.read("manifests", manifests, FluxVersion.parse(Lab.setting("FLUX_VERSION")), options),
                options);
    }

    static byte[] archive() throws IOException {
        return Files.readAllBytes(
                Path.of(Lab.setting("DIR"), "releases/download", Lab.setting("FLUX_VERSION"), "manifests.tar.gz"));
    }

    static InstallOptions defaults() {
        return new InstallOptions(
                InstallOptions.DEFAULT_NAMESPACE,
                List.of(InstallOptions.DEFAULT_COMPONENTS.split(",")),
                InstallOptions.DEFAULT_REGISTRY,
                "",
                InstallOptions.DEFAULT_CLUSTER_DOMAIN,
                InstallOptions.DEFAULT_LOG_LEVEL,
                true,
                true,
                List.of());
    }

    private static InstallOptions random(int seed) {
        var random = new SplittableRandom(seed);
        var components = new ArrayList<>(List.of("source-controller", "kustomize-controller"));
        OPTIONAL.stream()
                .filter(name -> random.nextBoolean())
                .forEach(name -> components.add(random.nextInt(components.size() + 1), name));
        return new InstallOptions(
                random.nextBoolean() ? "gitops" : "flux-system",
                components,
                random.nextBoolean() ? "registry.example.com:5000/mirror/flux" : "docker.io/fluxcd",
                random.nextBoolean() ? "regcred" : "",
                random.nextBoolean() ? "k8s.corp.example" : "cluster.local",
                InstallOptions.LOG_LEVELS.get(random.nextInt(3)),
                random.nextBoolean(),
                random.nextBoolean(),
                List.of("node.kubernetes.io/dedicated", "gpu").subList(0, random.nextInt(3)));
    }

    @Test
    void hasTheDefaultsOfTheFluxProgram() throws IOException {
        assertThat(render(archive(), defaults()))
                .isEqualTo(Program.run("", "flux", "install", "--export").succeeded());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 6})
    void equalsTheFluxProgramByteForByte(int seed) throws IOException {
        assertThat(render(archive(), random(seed))).as("%s", random(seed)).isEqualTo(export(random(seed)));
    }

    @Test
    void givesTheSameFromAnExportOrAnInstallYaml(@TempDir Path folder) throws IOException {
        List<String> all = Stream.concat(Stream.of("source-controller", "kustomize-controller"), OPTIONAL.stream())
                .toList();
        String export = export(new InstallOptions(
                "odd", all, "example.com/odd", "odd", "odd.example", "debug", true, false, List.of("odd")));
        Files.write(folder.resolve("manifests.tar.gz"), archive());
        // A release's install.yaml is its files put through kustomize, with a namespace and two labels.
        String installYaml =
                Program.run("", "bash", "-ec", """
                cd "$0"; tar -xzf manifests.tar.gz
                kustomize create --autodetect --namespace flux-system
                kustomize edit add label --without-selector app.kubernetes.io/instance:flux-system app.kubernetes.io/part-of:flux
                kustomize build
                """, folder.toString()).succeeded();
        String expected = render(archive(), defaults());

        assertThat(render(export.getBytes(UTF_8), defaults())).isEqualTo(expected);
        assertThat(render(export.replace("\n", "\r\n").getBytes(StandardCharsets.UTF_16), defaults()))
                .isEqualTo(expected);
        assertThat(render(installYaml.getBytes(UTF_8), defaults())).isEqualTo(expected);
        assertThatThrownBy(() ->
                        FluxRelease.read("export", export.getBytes(UTF_8), FluxVersion.parse("v2.8.1"), defaults()))
                .hasMessageContaining("export is not Flux v2.8.1: it contains Flux " + Lab.setting("FLUX_VERSION"));
    }

    @Test
    void maskingLeavesTheGeneratedManifestsAsTheyAre() throws IOException {
        for (int seed = 0; seed < 4; seed++) {
            String generated = render(archive(), random(seed));

            assertThat(Comparison.ofText(generated, Redaction.ofYaml(generated, new Secrets()))
                            .diff())
                    .isEmpty();
        }
    }
}
