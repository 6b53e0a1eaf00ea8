package io.jenkins.plugins.gitopsapply.promote.flux;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.kustomize.Kustomize;
import io.jenkins.plugins.gitopsapply.flux.wait.Workloads;
import io.jenkins.plugins.gitopsapply.git.BranchHistory;
import io.jenkins.plugins.gitopsapply.git.LoggedCommit;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.manifest.KeyPath;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.promote.edit.ValueLocation;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.LocatedValue;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.RepositoryPaths;
import io.jenkins.plugins.gitopsapply.promote.edit.yaml.YamlFile;
import io.jenkins.plugins.gitopsapply.promote.wait.PromotedChange;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The objects of a Kustomization that a promotion's values go to, as far as the files tell without a build.
 *
 * @param isComplete false if a value may also go to others
 */
record ChangedObjects(Set<Subject> objects, boolean isComplete) {
    /** For a commit that this run did not make. */
    static final ChangedObjects UNKNOWN = new ChangedObjects(Set.of(), false);

    private static final Map<String, String> GENERATORS =
            Map.of("configMapGenerator", "ConfigMap", "secretGenerator", "Secret");
    private static final List<String> PATCHES = List.of("patches", "patchesJson6902", "patchesStrategicMerge");

    static ChangedObjects of(PromotedChange change, JsonNode kustomization, BranchHistory history) {
        Snapshot after = history.at(change.commit());
        Snapshot before =
                change.values().stream().noneMatch(value -> value.key().isEmpty())
                        ? after
                        : history.log(change.commit())
                                .findFirst()
                                .flatMap(LoggedCommit::parent)
                                .map(history::at)
                                .orElse(after);
        String folder = RepositoryPaths.resolve("", Json.text(kustomization, "/spec/path"))
                .orElse("");
        ChangedObjects changed = of(change, folder, Workloads.applied(kustomization), before, after);
        // Flux may put a variable's value into any object.
        boolean setsVariables = Json.items(kustomization.at("/spec/postBuild/substituteFrom"))
                .map(from -> ReleaseChecks.reference(kustomization, from))
                .anyMatch(changed.objects()::contains);
        return new ChangedObjects(changed.objects(), changed.isComplete() && !setsVariables);
    }

    /**
     * @param folder the Kustomization's
     * @param applied its inventory
     * @param before the files before the change's commit
     */
    static ChangedObjects of(
            PromotedChange change, String folder, Collection<Subject> applied, Snapshot before, Snapshot after) {
        Set<String> changedFiles = Set.copyOf(after.changedPaths(before));
        after.prefetch(changedFiles);
        before.prefetch(changedFiles);
        var objects = new HashSet<Subject>();
        boolean complete =
                change.values().stream().noneMatch(value -> value.key().isEmpty());
        for (ValueLocation value : change.values()) {
            if (!value.key().isEmpty() || changedFiles.contains(value.file())) {
                List<List<Subject>> found = written(value, folder, before, after)
                        .map(name -> inInventory(name, applied))
                        .toList();
                found.forEach(objects::addAll);
                complete &= isForWorkloads(value, change)
                        || (!found.isEmpty() && found.stream().noneMatch(List::isEmpty));
            }
        }
        return new ChangedObjects(objects, complete);
    }

    /** A kustomization's images may reach a release, which then names the promoted image. */
    private static boolean isForWorkloads(ValueLocation value, PromotedChange change) {
        return isKustomization(value.file())
                && (value.key().startsWith("replicas")
                        || (value.key().startsWith("images") && !change.images().isEmpty()));
    }

    /** The objects as the files name them. */
    private static Stream<Subject> written(ValueLocation value, String folder, Snapshot before, Snapshot after) {
        String file = value.file();
        Optional<KeyPath> key =
                KeyPath.parse(value.key()).filter(any -> !value.key().isEmpty());
        if (isKustomization(file)) {
            List<JsonNode> earlier =
                    entries(before, file).map(LocatedValue::value).toList();
            return entries(after, file)
                    .filter(entry -> key.map(path -> path.startsWith(entry.path()))
                            .orElseGet(() -> !earlier.contains(entry.value())))
                    .flatMap(ChangedObjects::madeOrPatched);
        }
        List<JsonNode> earlier = key.isPresent()
                ? List.of()
                : documents(before, file).map(LocatedValue::value).toList();
        Stream<Subject> declared = documents(after, file)
                .filter(document -> !earlier.contains(document.value()))
                .map(ChangedObjects::nameOf)
                .filter(name -> !name.kind().isEmpty() && (key.isEmpty() || isDocument(name, value)));
        Stream<Subject> through = kustomizationsNear(file, folder)
                .flatMap(kustomization -> entries(after, kustomization))
                .filter(entry -> mentions(entry, file))
                .flatMap(ChangedObjects::madeOrPatched);
        return Stream.concat(declared, through);
    }

    private static boolean isDocument(Subject name, ValueLocation value) {
        return !value.document().contains("/")
                || value.document()
                        .equals(Stream.of(name.kind(), name.namespace(), name.name())
                                .filter(Objects::nonNull)
                                .collect(Collectors.joining("/")));
    }

    private static boolean isKustomization(String file) {
        return Kustomize.FILE_NAMES.contains(RepositoryPaths.name(file));
    }

    /** Kustomize reads only files below a kustomization. Flux lifts that limit, so the target's own counts too. */
    private static Stream<String> kustomizationsNear(String file, String folder) {
        var folders = new ArrayList<>(List.of(folder));
        for (String path = file; !path.isEmpty(); path = RepositoryPaths.parent(path)) {
            folders.add(RepositoryPaths.parent(path));
        }
        return folders.stream()
                .distinct()
                .flatMap(each -> Kustomize.FILE_NAMES.stream().map(name -> RepositoryPaths.join(each, name)));
    }

    /** A kustomization's generators and patches. */
    private static Stream<LocatedValue> entries(Snapshot snapshot, String kustomization) {
        return documents(snapshot, kustomization)
                .flatMap(document -> Stream.concat(GENERATORS.keySet().stream(), PATCHES.stream())
                        .flatMap(field -> document.at(field).items().stream()));
    }

    /** A generator's file may be written KEY=FILE. */
    private static boolean mentions(LocatedValue entry, String file) {
        return entry.all()
                .map(LocatedValue::text)
                .flatMap(
                        text -> RepositoryPaths.resolve(entry.folder(), text.substring(text.indexOf('=') + 1)).stream())
                .anyMatch(file::equals);
    }

    private static Stream<Subject> madeOrPatched(LocatedValue entry) {
        String generated = GENERATORS.get(entry.path().steps().get(0));
        if (generated != null) {
            return Stream.of(subject(generated, entry));
        }
        LocatedValue target = entry.at("target");
        return target.isSet()
                ? Stream.of(subject(target.at("kind").text(), target))
                : entry.at("patch").embedded().stream()
                        .filter(LocatedValue::isSet)
                        .map(ChangedObjects::nameOf);
    }

    private static Subject nameOf(LocatedValue document) {
        return subject(document.at("kind").text(), document.at("metadata"));
    }

    private static Subject subject(String kind, LocatedValue names) {
        String namespace = names.at("namespace").text();
        return new Subject(kind, names.at("name").text(), namespace.isEmpty() ? null : namespace);
    }

    /** None for a file that is not YAML. */
    private static Stream<LocatedValue> documents(Snapshot snapshot, String file) {
        try {
            return snapshot.read(file).map(bytes -> LocatedValue.documentsOf(YamlFile.parse(file, bytes))).stream()
                    .flatMap(List::stream);
        } catch (Failure e) {
            if (e.explanation().code() != ErrorCode.INVALID_INPUT) {
                throw e;
            }
            return Stream.empty();
        }
    }

    /** A build may add a prefix, a suffix or a hash to a name, and replace its namespace, so the closest names count. */
    private static List<Subject> inInventory(Subject written, Collection<Subject> applied) {
        return applied.stream()
                .filter(object -> object.kind().equals(written.kind())
                        && !written.name().isEmpty()
                        && withoutHash(object).contains(written.name()))
                .collect(Collectors.groupingBy(object -> 2 * withoutHash(object).length()
                        + (Objects.equals(object.namespace(), written.namespace()) ? 0 : 1)))
                .entrySet()
                .stream()
                .min(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue)
                .orElse(List.of());
    }

    /** Whether its name changes with its content, and so changes the objects that refer to it. */
    static boolean isHashed(Subject object) {
        return !withoutHash(object).equals(object.name());
    }

    private static String withoutHash(Subject object) {
        return object.name().replaceFirst("-[2456789bcdfghkmt]{10}$", "");
    }
}
