package io.jenkins.plugins.gitopsapply.promote.edit;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.InputLimit;
import io.jenkins.plugins.gitopsapply.manifest.KeyPath;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.LocatedValue;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.RepositoryPaths;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.ValueLayer;
import io.jenkins.plugins.gitopsapply.promote.edit.yaml.YamlFile;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The objects that a Kustomize or plain target renders. It follows bases, components and patches only as far as an edit
 * needs: which images are used, and what overrides what.
 */
final class TargetManifests {
    private static final String SKIP_MARK = "+argocd:skip-file-rendering";
    private static final List<String> UNREAD_FIELDS =
            List.of("helmCharts", "generators", "transformers", "configurations");

    private final SourceFolder folder;
    private final RepositoryFiles files;
    private final List<ManifestObject> objects = new ArrayList<>();
    private final List<LocatedValue> kustomizations = new ArrayList<>();
    private final List<LocatedValue> own = new ArrayList<>();
    private final List<String> unread = new ArrayList<>();
    private final Set<String> visiting = new HashSet<>();
    private int documents;

    TargetManifests(SourceFolder folder) {
        this.folder = folder;
        this.files = folder.files();
        if (folder.tool() == SourceFolder.RenderTool.KUSTOMIZE) {
            buildOwn(folder.path(), true);
        } else if (folder.tool() == SourceFolder.RenderTool.DIRECTORY) {
            List<String> resources = folder.plainResources();
            files.prefetch(resources);
            for (String path : resources) {
                if (!files.isFolder(path)) {
                    read(path, objects);
                } else if (folder.isFlux()) {
                    buildOwn(path, false);
                }
            }
            include(folder.kustomizeSetting("components"), folder.path(), objects, true);
            folder.kustomizeSetting("patches").forEach(patch -> patch(patch, folder.path(), objects));
        }
    }

    /** Only the target's object, where it is one object of the folder. */
    List<ManifestObject> objects() {
        Optional<JsonNode> declared = folder.source().declared();
        if (declared.isEmpty()) {
            return objects;
        }
        List<ManifestObject> found = objects.stream()
                .filter(each -> each.isNamedLike(declared.get()))
                .toList();
        String name = ValueLocation.nameOf(declared.get());
        if (found.isEmpty()) {
            throw new Failure(new Explanation(
                    "No manifest that " + RepositoryPaths.describe(folder.path()) + " reads declares " + name + ".",
                    unread,
                    "Keep its manifest as plain YAML in that folder, or edit what generates it with " + argument("set")
                            + ".",
                    ErrorCode.INVALID_INPUT));
        }
        if (found.size() > 1) {
            throw Failure.invalid(
                    name + " could be the one at "
                            + found.stream()
                                    .map(each -> each.manifest().place())
                                    .collect(joining(" or ")) + ".",
                    "Give each of them its namespace.");
        }
        return found;
    }

    /** All that are read, bases too. */
    List<LocatedValue> kustomizations() {
        return kustomizations;
    }

    /** The target's own kustomization, or those that Flux finds in its subfolders. */
    List<LocatedValue> ownKustomizations() {
        return own;
    }

    /** One line for each thing that may render more objects. */
    List<String> unread() {
        return unread;
    }

    /** Whether there are remote bases, charts or plugins, whose objects are unknown. */
    boolean mayRenderMore() {
        return !unread.isEmpty();
    }

    private void buildOwn(String path, boolean withSettings) {
        var built = new ArrayList<ManifestObject>();
        build(path, built, withSettings).ifPresent(kustomization -> {
            built.forEach(object -> object.belongTo(kustomization));
            own.add(kustomization);
        });
        objects.addAll(built);
    }

    /** Does all but the kustomization's {@code images}, in Kustomize's order. */
    private Optional<LocatedValue> build(String path, List<ManifestObject> built, boolean withSettings) {
        Optional<LocatedValue> found = files.kustomization(path);
        if (found.isEmpty()) {
            return found;
        }
        LocatedValue kustomization = found.get();
        if (!visiting.add(path)) {
            throw Failure.invalid(
                    kustomization.place() + ": this kustomization includes itself.", "Remove that entry.");
        }
        count(kustomization);
        kustomizations.add(kustomization);
        Function<String, List<LocatedValue>> field = name -> Stream.concat(
                        kustomization.at(name).items().stream(),
                        withSettings ? folder.kustomizeSetting(name).stream() : Stream.empty())
                .toList();
        List<LocatedValue> resources = items(kustomization, "resources", "bases");
        List<LocatedValue> patches = Stream.of("patchesStrategicMerge", "patches", "patchesJson6902")
                .flatMap(name -> field.apply(name).stream())
                .toList();
        files.prefetch(Stream.concat(resources.stream(), patches.stream())
                .flatMap(entry -> pathOf(entry, path).stream())
                .toList());
        include(resources, path, built, false);
        include(field.apply("components"), path, built, true);
        patches.forEach(patch -> patch(patch, path, built));
        built.forEach(object -> object.rename(
                kustomization.at("namePrefix").text(),
                kustomization.at("nameSuffix").text(),
                kustomization.at("namespace").text()));
        UNREAD_FIELDS.stream()
                .map(name -> kustomization.at(name))
                .filter(each -> !each.items().isEmpty())
                .forEach(each -> unread.add(each.place() + ": " + each.path() + " are not run."));
        visiting.remove(path);
        return found;
    }

    private static List<LocatedValue> items(LocatedValue kustomization, String... fields) {
        return Stream.of(fields)
                .flatMap(field -> kustomization.at(field).items().stream())
                .toList();
    }

    private static Optional<String> pathOf(LocatedValue entry, String base) {
        String path = entry.value().isObject() ? entry.at("path").text() : entry.text();
        return path.isEmpty() || path.contains("\n") ? Optional.empty() : RepositoryPaths.resolve(base, path);
    }

    /** @param components whether they work on what has been built so far */
    private void include(List<LocatedValue> entries, String base, List<ManifestObject> built, boolean components) {
        for (LocatedValue entry : entries) {
            Optional<String> path = pathOf(entry, base);
            if (path.isEmpty()
                    || (!files.isFolder(path.get()) && files.search(path.get()).isEmpty())) {
                // The entry is not repeated, since a URL may hold a token.
                unread.add(entry.place() + ": this is not a folder or a YAML file of the repository.");
            } else if (!files.isFolder(path.get())) {
                read(path.get(), built);
            } else {
                List<ManifestObject> inner = components ? built : new ArrayList<>();
                build(path.get(), inner, false).ifPresent(done -> inner.forEach(object -> object.transform(done)));
                if (!components) {
                    built.addAll(inner);
                }
            }
        }
    }

    private void read(String path, List<ManifestObject> built) {
        Optional<YamlFile> file = files.search(path).filter(each -> !each.isEncrypted());
        if (file.isEmpty()) {
            unread.add(path + " is passed over: it is encrypted, a template, a link, or not YAML in UTF-8.");
        } else if (folder.isFlux()
                || folder.tool() != SourceFolder.RenderTool.DIRECTORY
                || !file.get().contains(SKIP_MARK)) {
            for (LocatedValue document : LocatedValue.documentsOf(file.get())) {
                count(document);
                boolean list = document.at("kind").text().endsWith("List")
                        && document.at("items").isSet();
                (list ? document.at("items").items() : List.of(document))
                        .forEach(manifest -> built.add(new ManifestObject(manifest)));
            }
        }
    }

    private void count(LocatedValue document) {
        if (InputLimit.OBJECTS.isExceededBy(++documents)) {
            throw Failure.invalid(
                    document.place() + ": the target has over " + InputLimit.OBJECTS + " objects.",
                    "Promote a smaller folder.");
        }
    }

    private void patch(LocatedValue entry, String base, List<ManifestObject> built) {
        Optional<String> path = pathOf(entry, base);
        List<LocatedValue> patches = path.isPresent()
                ? files.search(path.get()).map(LocatedValue::documentsOf).orElse(List.of())
                : (entry.value().isObject() ? entry.at("patch") : entry).embedded();
        LocatedValue target = entry.at("target");
        for (LocatedValue patch : patches.stream().filter(LocatedValue::isSet).toList()) {
            Predicate<ManifestObject> picked =
                    object -> target.isSet() ? object.matches(target) : object.isNamedLike(patch.value());
            if (patch.at("$patch").text().equals("delete")) {
                built.removeIf(picked);
            }
            built.stream().filter(picked).forEach(object -> layers(patch).forEach(object::patch));
        }
    }

    private static List<ValueLayer> layers(LocatedValue patch) {
        if (!patch.value().isArray()) {
            return List.of(new ValueLayer(KeyPath.ROOT, patch, ValueLayer.Merging.MAPPINGS_AND_LISTS));
        }
        return patch.items().stream()
                .filter(operation -> operation.at("op").text().matches("add|replace"))
                .flatMap(operation -> KeyPath.parse(operation.at("path").text()).stream()
                        .map(mount -> new ValueLayer(mount, operation.at("value"), ValueLayer.Merging.NOTHING)))
                .toList();
    }
}
