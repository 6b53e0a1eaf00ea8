package io.jenkins.plugins.gitopsapply.flux.kustomize;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.DocumentParser;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Applies to a built folder the patches and images that Flux adds when it builds the folder's parent. The parent's other
 * resources are not read, and so neither are the patches that are meant for them.
 */
public final class ParentOverlay {
    /** Of a kustomization or of a Flux Kustomization. They can change objects, and only Flux applies them. */
    private static final List<String> UNSUPPORTED = List.of(
            "components",
            "replacements",
            "transformers",
            "vars",
            "labels",
            "commonLabels",
            "commonAnnotations",
            "replicas",
            "postBuild",
            "commonMetadata");

    private final Kustomize kustomize;
    private final Set<String> unsupported = new LinkedHashSet<>();
    private final List<ObjectNode> objects = new ArrayList<>();

    public ParentOverlay(Kustomize kustomize, List<ObjectNode> built) {
        this.kustomize = kustomize;
        built.forEach(object -> objects.add(object.deepCopy()));
    }

    /** @param root the Flux Kustomization that applies the parent */
    public Overlaid apply(String folder, JsonNode root) {
        String parent = folder.substring(0, Math.max(0, folder.lastIndexOf('/')));
        kustomize
                .find(parent)
                .flatMap(text -> DocumentParser.parse(text).stream().findFirst())
                .map(document -> new KustomizationValue(document, ""))
                .filter(file -> file.items("resources").stream()
                        .anyMatch(resource -> resource.text()
                                .matches("(\\./)?" + Pattern.quote(folder.replaceFirst(".*/", "")) + "/?")))
                .ifPresent(file -> applySettings(parent, file));
        ObjectName name = ObjectName.of(root);
        objects.stream()
                .filter(object -> ObjectName.of(object).equals(name))
                .findFirst()
                .ifPresent(patched -> applySettings(
                        parent,
                        new KustomizationValue(Document.generated(name.toString(), patched.deepCopy()), "/spec")));
        return new Overlaid(objects, List.copyOf(unsupported));
    }

    private void applySettings(String folder, KustomizationValue settings) {
        UNSUPPORTED.stream().filter(key -> settings.at(key).exists()).forEach(unsupported::add);
        settings.items("patchesStrategicMerge")
                .forEach(entry -> kustomize.strategicMerge(folder, entry).applyIfMatching(objects));
        Stream.of("patches", "patchesJson6902")
                .flatMap(key -> settings.items(key).stream())
                .filter(entry ->
                        !entry.at("target").exists() || objects.stream().anyMatch(PatchTarget.of(entry.at("target"))))
                .forEach(entry -> kustomize.patch(folder, entry).applyIfMatching(objects));
        settings.items("images").stream()
                .filter(Transformers::hasPlainName)
                .forEach(entry -> Transformers.images(entry, objects));
    }

    /** @param unsupported the settings that Flux applies too, and that these objects lack */
    public record Overlaid(List<ObjectNode> objects, List<String> unsupported) {
        public Overlaid {
            objects = List.copyOf(objects);
            unsupported = List.copyOf(unsupported);
        }
    }
}
