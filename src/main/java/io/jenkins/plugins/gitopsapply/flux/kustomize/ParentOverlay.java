package io.jenkins.plugins.gitopsapply.flux.kustomize;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.DocumentParser;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Applies to a built folder the patches and images that Flux adds when it builds the folder's parent. The parent's other
 * resources are not read, and so neither are the patches that are meant for them.
 */
@Restricted(NoExternalUse.class)
public final class ParentOverlay {
    /** Of a kustomization or of a Flux Kustomization. They can change objects, and only Flux applies them. */
    private static final List<String> UNSUPPORTED = List.of(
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
    private final Set<String> entered = new HashSet<>();
    private final Set<String> unsupported = new LinkedHashSet<>();
    private final List<ObjectNode> objects = new ArrayList<>();

    /** @param kustomize the one that has built the objects */
    public ParentOverlay(Kustomize kustomize, List<ObjectNode> built) {
        this.kustomize = kustomize;
        built.forEach(object -> objects.add(kustomize.renames().copy(object)));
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
        settings.items("components").forEach(entry -> applyComponent(folder, entry));
        settings.items("patchesStrategicMerge")
                .forEach(entry -> kustomize.strategicMerge(folder, entry).applyIfMatching(objects));
        Stream.of("patches", "patchesJson6902")
                .flatMap(key -> settings.items(key).stream())
                .filter(entry -> !entry.at("target").exists()
                        || objects.stream().anyMatch(PatchTarget.of(entry.at("target"), kustomize.renames())))
                .forEach(entry -> kustomize.patch(folder, entry).applyIfMatching(objects));
        settings.items("images").stream()
                .filter(Transformers::hasPlainName)
                .forEach(entry -> Transformers.images(entry, objects));
    }

    /** One that is not in this repository may be remote, or come from a source that the GitRepository includes. */
    private void applyComponent(String folder, KustomizationValue entry) {
        String path = Kustomize.resolve(folder, entry);
        Optional<KustomizationValue> component = kustomize.component(folder, entry);
        if (component.isPresent() && entered.add(path)) {
            applySettings(path, component.get());
            entered.remove(path);
        } else {
            unsupported.add("components");
        }
    }

    /** @param unsupported the settings that Flux applies too, and that these objects lack */
    public record Overlaid(List<ObjectNode> objects, List<String> unsupported) {
        public Overlaid {
            objects = List.copyOf(objects);
            unsupported = List.copyOf(unsupported);
        }
    }
}
