package io.jenkins.plugins.gitopsapply.promote.edit;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.manifest.KeyPath;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.LocatedValue;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.RepositoryPaths;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The images that a target uses, and the edits that change one. */
final class TargetImages {
    private static final int MOST_LISTED = 20;

    private final SourceFolder folder;
    private final List<ImageSite> sites = new ArrayList<>();
    private final List<String> unread = new ArrayList<>();

    TargetImages(SourceFolder folder, Function<JsonNode, Optional<RepositoryFiles>> otherSources) {
        this.folder = folder;
        if (folder.tool() == SourceFolder.RenderTool.HELM) {
            add(HelmValues.ofChart(folder, otherSources));
            return;
        }
        var manifests = new TargetManifests(folder);
        unread.addAll(manifests.unread());
        boolean whole = folder.source().declared().isEmpty();
        for (ManifestObject object : manifests.objects()) {
            if (object.kind().equals(ManifestObject.HELM_RELEASE)) {
                addRelease(manifests, object, whole);
            } else if (object.kind().isEmpty() && folder.source().isOnlyFolder()) {
                add(HelmValues.ofFile(object.manifest()));
            } else {
                object.images().stream()
                        .filter(each -> each.kustomization() == null)
                        .forEach(this::addPlain);
            }
        }
        if (whole) {
            manifests.ownKustomizations().forEach(kustomization -> addKustomized(manifests, kustomization));
        }
    }

    private void add(HelmValues values) {
        unread.addAll(values.unread());
        sites.addAll(ImageSite.in(values));
    }

    private void addRelease(TargetManifests manifests, ManifestObject release, boolean whole) {
        HelmValues values = HelmValues.ofRelease(folder, release);
        unread.addAll(values.unread());
        // With configurations, a kustomization's images reach into a release's values.
        boolean reached = manifests.kustomizations().stream()
                .anyMatch(each -> each.at("configurations").isSet());
        for (ImageSite site : ImageSite.in(values)) {
            List<LocatedValue> entries = manifests.ownKustomizations().stream()
                    .filter(any -> reached)
                    .flatMap(own -> own.at("images").items().stream())
                    .filter(entry -> KustomizeImages.matches(entry, site.image()))
                    .toList();
            Stream<LocatedValue> rendered = release.lastSet(KeyPath.of("spec", "postRenderers")).items().stream()
                    .flatMap(renderer -> renderer.at("kustomize", "images").items().stream());
            List<LocatedValue> later = Stream.concat(entries.stream(), rendered).toList();
            if (!whole || entries.isEmpty()) {
                sites.add(checked(site, () -> KustomizeImages.requireNotPinned(later, site.image())));
            }
        }
    }

    private static ImageSite checked(ImageSite site, Runnable check) {
        return new ImageSite(site.image(), site.alias(), wanted -> {
            check.run();
            return site.rewrite().apply(wanted);
        });
    }

    private void addPlain(ManifestObject.ContainerImage container) {
        LocatedValue written = container.written();
        sites.add(checked(ImageSite.ofString(written.text(), () -> written), () -> {
            folder.requireNoImageOverride(container.image().name());
            LocatedValue override = written.file() == null ? written : container.changedBy();
            if (override != null) {
                throw override.overrides("image");
            }
        }));
    }

    private void addKustomized(TargetManifests manifests, LocatedValue kustomization) {
        var inputs = new LinkedHashSet<ImageReference>();
        manifests.objects().stream()
                .filter(object -> !object.kind().equals(ManifestObject.HELM_RELEASE))
                .flatMap(object -> object.images().stream())
                .filter(container -> kustomization.equals(container.kustomization()))
                .forEach(container -> inputs.add(container.image()));
        kustomization.at("helmCharts").items().stream()
                .flatMap(chart -> ImageSite.in(HelmValues.ofInflated(folder.files(), kustomization, chart)).stream())
                .forEach(site -> inputs.add(site.image()));
        // Where some objects are unknown, an entry is the only sign that they use an image.
        for (LocatedValue entry :
                manifests.mayRenderMore() ? kustomization.at("images").items() : List.<LocatedValue>of()) {
            var known = new KustomizeImages(kustomization, List.of());
            if (inputs.stream()
                    .noneMatch(input -> known.entriesFor(input).stream().anyMatch(entry::isPartOf))) {
                inputs.add(ImageReference.split(entry.at("name").text()));
            }
        }
        var images = new KustomizeImages(kustomization, List.copyOf(inputs));
        for (ImageReference input : inputs) {
            ImageReference result = images.result(input);
            sites.add(new ImageSite(result, input.name(), wanted -> {
                folder.requireNoImageOverride(input.name(), result.name());
                manifests.objects().forEach(object -> requireNoReplacement(kustomization, object, input));
                KustomizeImages.requireNotPinned(imageTransformers(kustomization), result);
                return images.rewrite(input, wanted);
            }));
        }
    }

    /** Kustomize runs these after images. */
    private List<LocatedValue> imageTransformers(LocatedValue kustomization) {
        return kustomization.at("transformers").items().stream()
                .flatMap(entry -> entry.text().contains("\n")
                        ? entry.embedded().stream()
                        : RepositoryPaths.resolve(kustomization.folder(), entry.text())
                                .flatMap(folder.files()::search)
                                .stream()
                                .flatMap(file -> LocatedValue.documentsOf(file).stream()))
                .filter(config -> config.at("kind").text().equals("ImageTagTransformer"))
                .map(config -> config.at("imageTag"))
                .toList();
    }

    /** Kustomize runs replacements after images. One that copies another image is meant to follow that one. */
    private void requireNoReplacement(LocatedValue kustomization, ManifestObject object, ImageReference input) {
        String base = kustomization.folder();
        List<KeyPath> paths = object.images().stream()
                .filter(container -> container.image().equals(input))
                .map(ManifestObject.ContainerImage::path)
                .toList();
        kustomization.at("replacements").items().stream()
                .map(entry -> entry.at("path").isSet()
                        ? RepositoryPaths.resolve(base, entry.at("path").text())
                                .flatMap(folder.files()::document)
                                .orElse(entry)
                        : entry)
                .flatMap(entry -> entry.value().isArray() ? entry.items().stream() : Stream.of(entry))
                .filter(replacement ->
                        !replacement.at("source", "fieldPath").text().endsWith(".image"))
                .flatMap(replacement -> replacement.at("targets").items().stream())
                .filter(target -> object.matches(target.at("select")))
                .flatMap(target -> target.at("fieldPaths").items().stream())
                .filter(field -> KeyPath.parse(field.text().replace(".[", "[")).stream()
                        .flatMap(path -> KeyAssignment.expand(object.manifest(), path).stream())
                        .anyMatch(value -> paths.contains(value.path())))
                .findFirst()
                .ifPresent(field -> {
                    throw field.overrides("image");
                });
    }

    List<ImageReference> inUse() {
        return sites.stream().map(ImageSite::image).distinct().toList();
    }

    /** Where the image is rendered under this name or, if nowhere, where it is renamed from it. */
    List<ImageSite> named(String name) {
        List<ImageSite> exact =
                sites.stream().filter(site -> site.image().hasName(name)).toList();
        return exact.isEmpty()
                ? sites.stream()
                        .filter(site -> site.image().withName(site.alias()).hasName(name))
                        .toList()
                : exact;
    }

    List<LocatedValue.Rewrite> rewrite(ImageReference wanted) {
        List<ImageSite> found = named(wanted.name());
        if (found.isEmpty()) {
            throw unused(wanted);
        }
        return found.stream()
                .flatMap(site -> site.rewrite().apply(wanted).stream())
                .toList();
    }

    private Failure unused(ImageReference wanted) {
        // The controller may be what renames an image to this name.
        for (LocatedValue override : folder.kustomizeSetting("images")) {
            String text = override.value().isObject() ? override.at("newName").text() : override.text();
            if (wanted.hasName(
                    ImageReference.split(text.substring(text.indexOf('=') + 1)).name())) {
                return override.overrides("image");
            }
        }
        Stream<String> used =
                inUse().stream().map(ImageReference::name).distinct().sorted().map(name -> "It uses " + name + ".");
        return new Failure(new Explanation(
                RepositoryPaths.describe(folder.path()) + " does not use the image " + wanted.name()
                        + (unread.isEmpty() ? "." : ", as far as its files show."),
                Stream.concat(
                                used.limit(MOST_LISTED),
                                unread.stream().distinct().limit(MOST_LISTED))
                        .toList(),
                "Correct the name in " + argument("image") + "."
                        + (unread.isEmpty()
                                ? ""
                                : " If it is right, name the image in the kustomization's images or in the Helm values,"
                                        + " or write its tag with " + argument("set") + "."),
                ErrorCode.INVALID_INPUT));
    }
}
