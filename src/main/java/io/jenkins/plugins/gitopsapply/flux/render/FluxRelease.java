package io.jenkins.plugins.gitopsapply.flux.render;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.stream.Collectors.joining;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.manifest.YamlNodes;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;

/** The objects of one Flux release, from its archive, its {@code install.yaml}, or an export. Rendering changes them, so they can be rendered only once. */
@Restricted(NoExternalUse.class)
public final class FluxRelease {
    private final String name;
    private final List<YamlMap> objects;
    private final DefinitionSpecs specs = new DefinitionSpecs();
    private final FluxVersion version;

    private FluxRelease(String name, InputText text, Optional<FluxVersion> named) {
        this.name = name;
        this.objects = parse(new InputText(text.name(), specs.remove(text.content()), false));
        this.version = named.or(this::labelledVersion).orElse(FluxVersion.DEFAULT);
    }

    static FluxRelease read(String name, byte[] bytes, Optional<FluxVersion> named, InstallOptions installation) {
        InputText text = Tarball.matches(bytes)
                ? new InputText(
                        name,
                        Tarball.yamlFiles(name, bytes).stream()
                                .filter(file -> !installation.leavesOut(file.name()))
                                .map(InputText::content)
                                .collect(joining("\n---\n")),
                        false)
                : InputText.decode(name, bytes);
        var release = new FluxRelease(name, text, named);
        release.checkVersion();
        return release;
    }

    private static List<YamlMap> parse(InputText text) {
        try {
            return YamlNodes.all(text).stream()
                    .filter(MappingNode.class::isInstance)
                    .map(node -> new YamlMap((MappingNode) node))
                    .toList();
        } catch (YAMLException e) {
            throw notFlux(text.name(), "is not valid YAML").causedBy(e);
        }
    }

    private static Failure notFlux(String name, String problem) {
        return Failure.invalid(
                name + " " + problem + ".",
                "Set " + argument("manifests")
                        + " to a release's manifests.tar.gz or install.yaml, or to the output of `flux install --export` with every component that you need.");
    }

    /** Flux 2.N ships source-controller 1.N, so even manifests with no label tell their minor version. */
    private void checkVersion() {
        String image = component("source-controller").stream()
                .filter(object -> object.kind().equals("Deployment"))
                .flatMap(deployment -> deployment.map("spec").map("template").map("spec").maps("containers").stream())
                .map(container -> container.text("image"))
                .findFirst()
                .orElse("");
        if (labelledVersion().filter(label -> !label.equals(version)).isPresent()
                || !image.contains(":v1." + version.minor() + ".")) {
            throw Failure.invalid(
                    name + " is not Flux " + version + ": it contains "
                            + labelledVersion().map(label -> "Flux " + label).orElse(image) + ".",
                    "Set " + argument("version") + " to the version of the manifests.");
        }
    }

    private Optional<FluxVersion> labelledVersion() {
        return objects.stream()
                .map(object -> object.label(FluxLabels.VERSION))
                .filter(label -> FluxVersion.parse(label).isPresent())
                .findFirst()
                .map(FluxVersion::supported);
    }

    /** Whether the manifests name their own version. */
    boolean labelled() {
        return labelledVersion().isPresent();
    }

    public FluxVersion version() {
        return version;
    }

    DefinitionSpecs specs() {
        return specs;
    }

    List<YamlMap> policies() {
        return select("network policies", "", List.of("NetworkPolicy"));
    }

    List<YamlMap> roles() {
        return select("roles", "", List.of("ResourceQuota", "ClusterRole", "ClusterRoleBinding"));
    }

    List<YamlMap> component(String component) {
        return select(
                component, component, List.of("CustomResourceDefinition", "ServiceAccount", "Service", "Deployment"));
    }

    private List<YamlMap> select(String what, String component, List<String> kinds) {
        List<YamlMap> found = objects.stream()
                .filter(object -> kinds.contains(object.kind())
                        && object.label(FluxLabels.COMPONENT).equals(component))
                .sorted(Comparator.<YamlMap>comparingInt(object -> kinds.indexOf(object.kind()))
                        .thenComparing(YamlMap::name))
                .toList();
        if (found.isEmpty()) {
            throw notFlux(name, "contains no " + what);
        }
        return found;
    }
}
