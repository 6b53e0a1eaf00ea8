package io.jenkins.plugins.gitopsapply.promote.edit;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.manifest.KeyPath;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.LocatedValue;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.RepositoryPaths;
import io.jenkins.plugins.gitopsapply.promote.edit.yaml.ScalarValue;
import io.jenkins.plugins.gitopsapply.promote.edit.yaml.YamlFile;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What {@code set} does for one FILE:KEY. */
final class KeyAssignment {
    private static final Pattern VERSION_KEY =
            Pattern.compile("(?:.*[-_./])?(?i:tag|version|revision|digest)|.*(?:Tag|Version|Revision|Digest)");
    private static final Pattern NUMBER_OR_BOOLEAN = Pattern.compile("-?(0|[1-9]\\d{0,17})(\\.\\d+)?|true|false");
    /** Kubernetes takes only text in these. */
    private static final Pattern TEXT_PARENT =
            Pattern.compile("(?i).*(annotations|labels)|data|stringData|nodeSelector");

    private final SourceFolder folder;
    private final Function<JsonNode, Optional<RepositoryFiles>> otherSources;
    private final String file;
    private final KeyPath key;

    KeyAssignment(SourceFolder folder, Function<JsonNode, Optional<RepositoryFiles>> otherSources, String fileAndKey) {
        this.folder = folder;
        this.otherSources = otherSources;
        int colon = fileAndKey.indexOf(':');
        this.key = KeyPath.parse(fileAndKey.substring(colon + 1))
                .filter(any -> colon > 0)
                .orElseThrow(() -> Failure.invalid(
                        "\"" + fileAndKey + "\" in " + argument("set") + " is not FILE:KEY.",
                        "Write it like values.yaml:image.tag or kustomization.yaml:images[name=web].newTag."));
        this.file = RepositoryPaths.require(
                folder.path(), fileAndKey.substring(0, colon), "In " + argument("set") + ", the file");
    }

    List<LocatedValue.Rewrite> rewrite(String text) {
        YamlFile yaml = folder.files()
                .yaml(file)
                .orElseThrow(() -> Failure.invalid(
                        file + ": no such file on the branch.",
                        "The file in " + argument("set") + " is relative to " + RepositoryPaths.describe(folder.path())
                                + ". Start it with / for the repository's root."));
        if (file.contains("templates/")
                && yaml.contains("{{")
                && folder.files()
                        .isChart(RepositoryPaths.parent(file.substring(0, file.lastIndexOf("templates/") + 1)))) {
            throw YamlFile.template(file);
        }
        List<LocatedValue> values = find(yaml);
        if (!folder.source().isOnlyFolder() && !isRead()) {
            throw Failure.invalid(
                    "The target does not read " + file + ", so an edit there would have no effect.",
                    "Correct the file in " + argument("set") + ", or promote the target that reads it.");
        }
        values.forEach(KeyAssignment::requireNotAnItemsName);
        requireNotOverridden(values);
        return values.stream()
                .map(value -> new LocatedValue.Rewrite(value, typed(value, text)))
                .toList();
    }

    /** A wait and a revert find a list's item by its name. */
    private static void requireNotAnItemsName(LocatedValue value) {
        KeyPath path = value.path();
        if (path.size() > 1
                && path.last().equals("name")
                && path.parent().last().startsWith(KeyPath.BY_NAME)) {
            throw Failure.invalid(
                    value.place() + ": " + path + " is the name of a list's item, which " + argument("set")
                            + " cannot change.",
                    "Rename the item in a commit of your own.");
        }
    }

    private boolean isRead() {
        return new ReachableFiles(
                        folder,
                        source -> folder.source().application().orElseThrow().isEdited(source),
                        Set.of(file),
                        false)
                .mayContainAny();
    }

    /** The key's values in the document that has most of the key. */
    private List<LocatedValue> find(YamlFile yaml) {
        List<LocatedValue> documents = LocatedValue.documentsOf(yaml);
        String first = key.steps().get(0);
        boolean picked = first.startsWith(KeyPath.BY_NAME)
                && documents.stream().anyMatch(each -> each.value().isObject());
        KeyPath path = key.skip(picked ? 1 : 0);
        List<LocatedValue> candidates = documents.stream()
                .filter(each -> !picked || isNamed(each, first.substring(KeyPath.BY_NAME.length())))
                .toList();
        int most =
                candidates.stream().mapToInt(each -> depthIn(each, path)).max().orElse(0);
        List<LocatedValue> best =
                candidates.stream().filter(each -> depthIn(each, path) == most).toList();
        if (best.size() != 1) {
            throw Failure.invalid(
                    file + ": " + key
                            + (best.isEmpty() ? " names no document. The file has " : " is ambiguous. It could be in ")
                            + (best.isEmpty() ? documents : best)
                                    .stream()
                                            .map(each -> (ValueLocation.nameOf(each.value()) + " (" + each.place()
                                                            + ")")
                                                    .strip())
                                            .collect(joining(" or "))
                            + ".",
                    "Start the key with its document, like [name=Deployment/web]." + path + ".");
        }
        List<LocatedValue> values = expand(best.get(0), path);
        if (values.isEmpty()) {
            throw Failure.invalid(
                    best.get(0).at(path).place() + ": " + path + " picks no item of a list.", "Correct the key.");
        }
        return values;
    }

    private static boolean isNamed(LocatedValue document, String wanted) {
        String name = document.at("metadata", "name").text();
        return List.of(name, document.at("kind").text() + "/" + name, ValueLocation.nameOf(document.value()))
                .contains(wanted);
    }

    private static int depthIn(LocatedValue document, KeyPath path) {
        return (int) IntStream.rangeClosed(1, path.size())
                .takeWhile(depth -> !document.at(path.first(depth)).value().isMissingNode())
                .count();
    }

    /** The values at a path, one for each item where it has a star. They may be missing. */
    static List<LocatedValue> expand(LocatedValue value, KeyPath path) {
        int star = path.steps().indexOf("*");
        if (star < 0) {
            return List.of(value.at(path.namedIn(value.value())));
        }
        return expand(value, path.first(star)).get(0).items().stream()
                .flatMap(item -> expand(item, path.skip(star + 1)).stream())
                .toList();
    }

    private static ScalarValue typed(LocatedValue old, String text) {
        KeyPath path = old.path();
        ScalarValue plain = ScalarValue.plain(text);
        if (path.size() == 0
                || !NUMBER_OR_BOOLEAN.matcher(text).matches()
                || VERSION_KEY.matcher(path.last()).matches()) {
            return ScalarValue.text(text);
        }
        // 1.10 would become 1.1, so a new key keeps it as text.
        boolean keeps = old.isSet()
                ? old.value().getNodeType() == plain.value().getNodeType()
                : plain.value().asText().equals(text)
                        && !path.last().equals("value")
                        && !TEXT_PARENT.matcher(path.parent().last()).matches();
        return keeps ? plain : ScalarValue.text(text);
    }

    private void requireNotOverridden(List<LocatedValue> values) {
        if (folder.tool() == SourceFolder.RenderTool.HELM) {
            values.forEach(HelmValues.ofChart(folder, otherSources)::requireNotOverridden);
            return;
        }
        // Without a kustomization or a controller's patches, no other file of the folder can override this one.
        if (folder.tool() == SourceFolder.RenderTool.DIRECTORY && !folder.isFlux()) {
            return;
        }
        var manifests = new TargetManifests(folder);
        for (LocatedValue value : values) {
            if (RepositoryFiles.isKustomization(file)) {
                requireEntryCounts(manifests, value);
            }
            for (ManifestObject object : manifests.objects()) {
                object.requireNotPatched(value, "value of " + value.path());
                object.images().stream()
                        .filter(container -> value.isPartOf(container.written()))
                        .forEach(this::requireImageCounts);
                if (object.layers().stream().anyMatch(layer -> value.isPartOf(layer.content()))) {
                    requireObjectCounts(manifests, object, value);
                }
            }
        }
    }

    private void requireEntryCounts(TargetManifests manifests, LocatedValue value) {
        List<String> steps = value.path().steps();
        if (steps.size() != 3 || !steps.get(0).equals("images") || !steps.get(1).startsWith(KeyPath.BY_NAME)) {
            return;
        }
        String name = steps.get(1).substring(KeyPath.BY_NAME.length());
        folder.requireNoImageOverride(name);
        manifests.ownKustomizations().stream()
                .filter(own -> folder.tool() == SourceFolder.RenderTool.KUSTOMIZE
                        && !value.isPartOf(own)
                        && !steps.get(2).equals("newName"))
                .forEach(
                        own -> KustomizeImages.requireNotPinned(own.at("images").items(), ImageReference.split(name)));
    }

    private void requireImageCounts(ManifestObject.ContainerImage container) {
        folder.requireNoImageOverride(container.image().name());
        if (container.changedBy() != null) {
            throw container.changedBy().overrides("image");
        }
        Optional.ofNullable(container.kustomization())
                .ifPresent(
                        own -> KustomizeImages.requireNotPinned(own.at("images").items(), container.image()));
    }

    private void requireObjectCounts(TargetManifests manifests, ManifestObject object, LocatedValue value) {
        if (object.kind().equals(ManifestObject.HELM_RELEASE)) {
            HelmValues.ofRelease(folder, object).requireNotOverridden(value);
        }
        if (value.path().equals(KeyPath.of("spec", "replicas"))) {
            Stream.concat(
                            manifests.kustomizations().stream().flatMap(each -> each.at("replicas").items().stream()),
                            folder.kustomizeSetting("replicas").stream())
                    .filter(entry -> object.matches(
                            "", "", Pattern.quote(entry.at("name").text())))
                    .findFirst()
                    .ifPresent(entry -> {
                        throw entry.overrides("value of spec.replicas");
                    });
        }
    }
}
