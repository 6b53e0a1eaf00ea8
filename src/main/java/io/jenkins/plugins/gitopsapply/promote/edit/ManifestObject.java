package io.jenkins.plugins.gitopsapply.promote.edit;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.manifest.KeyPath;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.LocatedValue;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.RepositoryPaths;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.ValueLayer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One object that a target renders, with what Kustomize has done to it so far. */
final class ManifestObject {
    static final String HELM_RELEASE = "HelmRelease";

    private final LocatedValue manifest;
    private final List<String> names = new ArrayList<>();
    private final List<String> namespaces = new ArrayList<>();
    private final List<ValueLayer> layers = new ArrayList<>();
    private final Map<KeyPath, ContainerImage> images = new LinkedHashMap<>();

    /**
     * The image of one container.
     *
     * @param path its place in the object
     * @param written where it was last spelled out
     * @param image what it is now
     * @param changedBy the kustomization's entry that last set its tag or digest
     * @param kustomization the target's own, whose entries are still to be applied
     */
    record ContainerImage(
            KeyPath path,
            LocatedValue written,
            ImageReference image,
            @Nullable LocatedValue changedBy,
            @Nullable LocatedValue kustomization) {}

    ManifestObject(LocatedValue manifest) {
        this.manifest = manifest;
        names.add(manifest.at("metadata", "name").text());
        namespaces.add(manifest.at("metadata", "namespace").text());
        patch(ValueLayer.of(manifest));
    }

    LocatedValue manifest() {
        return manifest;
    }

    String kind() {
        return manifest.at("kind").text();
    }

    /** The manifest and its patches, in order. */
    List<ValueLayer> layers() {
        return layers;
    }

    List<ContainerImage> images() {
        return List.copyOf(images.values());
    }

    /** Whether a patch's target picks this object. Labels are not known here, so a selector picks any. */
    boolean matches(String kind, String namespace, String name) {
        return (kind.isEmpty() || RepositoryPaths.matches(kind, kind()))
                && (name.isEmpty() || names.stream().anyMatch(each -> RepositoryPaths.matches(name, each)))
                && (namespace.isEmpty()
                        || namespaces.stream().allMatch(String::isEmpty)
                        || namespaces.stream().anyMatch(each -> RepositoryPaths.matches(namespace, each)));
    }

    boolean matches(LocatedValue target) {
        return matches(
                target.at("kind").text(),
                target.at("namespace").text(),
                target.at("name").text());
    }

    boolean isNamedLike(JsonNode object) {
        return matches(
                Json.text(object, "/kind"),
                Json.text(object, "/metadata/namespace"),
                Pattern.quote(Json.text(object, "/metadata/name")));
    }

    void rename(String prefix, String suffix, String namespace) {
        names.add(prefix + names.get(names.size() - 1) + suffix);
        namespaces.add(namespace);
    }

    void patch(ValueLayer layer) {
        layers.add(layer);
        KeyPath mount = layer.mount().namedIn(manifest.value());
        LocatedValue content = layer.content();
        if (kind().equals("CustomResourceDefinition")) {
            return;
        }
        content.all().filter(value -> value.value().isTextual()).forEach(value -> {
            KeyPath path = mount.then(value.path().skip(content.path().size()));
            if (isImage(path.steps())) {
                images.put(path, new ContainerImage(path, value, ImageReference.split(value.text()), null, null));
            } else if (path.last().equals("$patch") && value.text().equals("delete")) {
                images.keySet().removeIf(image -> image.startsWith(path.parent()));
            }
        });
    }

    private static boolean isImage(List<String> steps) {
        int size = steps.size();
        return (size >= 3
                        && steps.get(size - 1).equals("image")
                        && steps.get(size - 3).matches("containers|initContainers"))
                || (size >= 4
                        && steps.get(size - 4).equals("volumes")
                        && steps.subList(size - 2, size).equals(List.of("image", "reference")));
    }

    /** Applies a base's {@code images}. */
    void transform(LocatedValue base) {
        for (LocatedValue entry : base.at("images").items()) {
            images.replaceAll((path, each) -> KustomizeImages.matches(entry, each.image())
                    ? new ContainerImage(
                            path,
                            each.written(),
                            KustomizeImages.apply(entry, each.image()),
                            KustomizeImages.pins(entry) ? entry : each.changedBy(),
                            null)
                    : each);
        }
    }

    void belongTo(LocatedValue own) {
        images.replaceAll(
                (path, each) -> new ContainerImage(path, each.written(), each.image(), each.changedBy(), own));
    }

    /** Refuses if a later patch replaces a value of the manifest or of a patch. */
    void requireNotPatched(LocatedValue value, String what) {
        for (int i = 0; i < layers.size(); i++) {
            ValueLayer layer = layers.get(i);
            if (layer.mount().size() == 0 && value.isPartOf(layer.content())) {
                KeyPath path = value.path().skip(layer.content().path().size());
                for (ValueLayer later : layers.subList(i + 1, layers.size())) {
                    later.over(manifest.value(), path).ifPresent(override -> {
                        throw override.overrides(what);
                    });
                }
            }
        }
    }

    /** The last manifest or patch file of this object that is inside the target's folder. */
    Optional<LocatedValue> ownDocument(String folder) {
        return layers.stream()
                .filter(layer -> layer.mount().size() == 0 && layer.content().isIn(folder))
                .map(ValueLayer::content)
                .reduce((earlier, later) -> later);
    }

    /** The refusal of an edit that would have to go to a base. */
    static Failure shared(LocatedValue value, String folder) {
        return Failure.invalid(
                value.place() + ": this is outside " + RepositoryPaths.describe(folder)
                        + ", so other targets may share it.",
                "Add a patch file for it to that folder's kustomization, or edit the shared file with "
                        + argument("set") + ".");
    }

    /** The value at a path in the last manifest or patch that has one. */
    LocatedValue lastSet(KeyPath path) {
        return layers.stream()
                .flatMap(layer -> layer.below(path).stream())
                .filter(layer -> layer.mount().size() == 0 && layer.content().isSet())
                .map(ValueLayer::content)
                .reduce(LocatedValue.MISSING, (earlier, later) -> later);
    }

    /** What the manifest and its patches have at a path. */
    JsonNode merged(KeyPath path) {
        JsonNode merged = MissingNode.getInstance();
        for (ValueLayer layer :
                layers.stream().flatMap(each -> each.below(path).stream()).toList()) {
            merged = layer.mergeInto(merged);
        }
        return merged;
    }
}
