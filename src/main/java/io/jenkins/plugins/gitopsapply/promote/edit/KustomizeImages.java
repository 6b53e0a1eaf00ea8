package io.jenkins.plugins.gitopsapply.promote.edit;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.manifest.KeyPath;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.LocatedValue;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.RepositoryPaths;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@code images} of a kustomization: what Kustomize makes of them, and which entry sets an image. */
final class KustomizeImages {
    private final LocatedValue kustomization;
    private final List<LocatedValue> entries;
    private final List<ImageReference> inputs;

    /** @param inputs the images as its bases and patches leave them */
    KustomizeImages(LocatedValue kustomization, List<ImageReference> inputs) {
        this.kustomization = kustomization;
        this.entries = kustomization.at("images").items();
        this.inputs = inputs;
    }

    /** Kustomize takes the name as a regular expression. */
    static boolean matches(LocatedValue entry, ImageReference image) {
        String name = entry.at("name").text();
        return RepositoryPaths.matches(name, image.name()) || name.equals(image.toString());
    }

    /** Whether the entry replaces the tag and the digest. */
    static boolean pins(LocatedValue entry) {
        return !entry.at("newTag").text().isEmpty()
                || !entry.at("digest").text().isEmpty();
    }

    /** Refuses if one of these entries, which are applied after an edit, sets the image's tag or digest. */
    static void requireNotPinned(List<LocatedValue> later, ImageReference input) {
        ImageReference image = input;
        for (LocatedValue entry : later) {
            if (matches(entry, image)) {
                if (pins(entry)) {
                    throw entry.overrides("image");
                }
                image = apply(entry, image);
            }
        }
    }

    static ImageReference apply(LocatedValue entry, ImageReference image) {
        String name = Objects.requireNonNullElse(field(entry, "newName"), image.name());
        String suffix = field(entry, "tagSuffix");
        if (pins(entry)) {
            return new ImageReference(name, field(entry, "newTag"), field(entry, "digest"));
        }
        return suffix == null
                ? image.withName(name)
                : new ImageReference(name, Objects.requireNonNullElse(image.tag(), "") + suffix, null);
    }

    private static @Nullable String field(LocatedValue entry, String name) {
        return entry.at(name).text().isEmpty() ? null : entry.at(name).text();
    }

    /** The entries that change an image, in order. */
    List<LocatedValue> entriesFor(ImageReference input) {
        var found = new ArrayList<LocatedValue>();
        ImageReference image = input;
        for (LocatedValue entry : entries) {
            if (matches(entry, image)) {
                found.add(entry);
                image = apply(entry, image);
            }
        }
        return found;
    }

    ImageReference result(ImageReference input) {
        ImageReference image = input;
        for (LocatedValue entry : entriesFor(input)) {
            image = apply(entry, image);
        }
        return image;
    }

    List<LocatedValue.Rewrite> rewrite(ImageReference input, ImageReference wanted) {
        LocatedValue entry = entryFor(input);
        // Kustomize applies both where both are given, so what is left of the old image must go.
        return List.of(
                entry.at("newTag").becomes(wanted.tag()), entry.at("digest").becomes(wanted.digest()));
    }

    /** The last entry for the image, unless it changes other images too. Otherwise a new one. */
    private LocatedValue entryFor(ImageReference input) {
        String name = result(input).name();
        Optional<LocatedValue> last = entriesFor(input).stream().reduce((earlier, later) -> later);
        if (last.isPresent()
                && inputs.stream()
                        .allMatch(other -> result(other).name().equals(name)
                                || !entriesFor(other).contains(last.get()))) {
            return last.get();
        }
        LocatedValue added = kustomization.at("images", KeyPath.BY_NAME + name);
        if (added.isSet()) {
            throw Failure.invalid(
                    added.place() + ": this entry does not set the tag of " + name + " alone, or not last.",
                    "Give each image one entry with its exact name, after any entry that renames it.");
        }
        return added;
    }
}
