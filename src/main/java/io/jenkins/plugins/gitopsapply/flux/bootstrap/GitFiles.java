package io.jenkins.plugins.gitopsapply.flux.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.kustomize.Kustomize;
import io.jenkins.plugins.gitopsapply.flux.kustomize.ParentOverlay;
import io.jenkins.plugins.gitopsapply.flux.render.Components;
import io.jenkins.plugins.gitopsapply.flux.render.FluxVersion;
import io.jenkins.plugins.gitopsapply.git.CommitContent;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.DocumentParser;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.manifest.YamlText;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Flux's folder on one branch: what it holds, and what it should. */
@Restricted(NoExternalUse.class)
public final class GitFiles {
    static final String COMPONENTS = "gotk-components.yaml";
    static final String SYNC = "gotk-sync.yaml";

    private final Snapshot snapshot;
    private final String folder;
    private final Map<String, String> wanted = new LinkedHashMap<>();
    private final Set<String> readPaths = new HashSet<>();
    private final Set<String> builtFrom = new HashSet<>();
    private final Kustomize builder = new Kustomize(path -> {
        builtFrom.add(path);
        return read(path);
    });
    private final Map<String, String> kept = new LinkedHashMap<>();

    GitFiles(Snapshot snapshot, String folder) {
        this.snapshot = snapshot;
        this.folder = folder;
        snapshot.prefetch(paths(folder));
    }

    /** The files that a bootstrap may write. */
    public static List<String> paths(String folder) {
        return Stream.concat(Stream.of(COMPONENTS, SYNC), Kustomize.FILE_NAMES.stream())
                .map(name -> folder + "/" + name)
                .toList();
    }

    Snapshot snapshot() {
        return snapshot;
    }

    GitFiles install(String components, String sync, @Nullable String override) {
        generate(COMPONENTS, components);
        generate(SYNC, sync);
        Optional<InputText> existing = new Kustomize(this::read).find(folder);
        String path = existing.map(InputText::name).orElse(path(Kustomize.FILE_NAMES.get(0)));
        if (override != null || existing.isEmpty()) {
            write(path, override != null ? override : kustomization(resources(folder, "")));
        }
        return this;
    }

    /** A kustomization with the user's own patches is kept, for the next bootstrap to use. */
    GitFiles uninstall(@Nullable String override) {
        generatedFiles().forEach(path -> write(path, ""));
        new Kustomize(this::read).find(folder).ifPresent(file -> {
            if (sameObjects(file.content(), requireNonNullElse(override, kustomization(List.of())))) {
                write(file.name(), "");
            } else {
                kept.put(file.name(), "It is kept, because it has your own settings.");
            }
        });
        return this;
    }

    /**
     * A Flux that saw its whole folder go would prune itself, and its Kustomization would then prune the workloads. With a
     * kustomization that lists missing files it cannot build, and so changes nothing.
     */
    GitFiles uninstallWhileRunning() {
        generatedFiles().forEach(path -> write(path, ""));
        new Kustomize(this::read)
                .find(folder)
                .ifPresentOrElse(
                        file -> kept.put(
                                file.name(),
                                "It stays until Flux is uninstalled. Without it, Flux would prune everything after the merge."),
                        () -> write(path(Kustomize.FILE_NAMES.get(0)), kustomization(List.of())));
        return this;
    }

    boolean holdsFlux() {
        return !generatedFiles().isEmpty();
    }

    private List<String> generatedFiles() {
        return Stream.of(COMPONENTS, SYNC)
                .map(this::path)
                .filter(path -> stored(path).isPresent())
                .toList();
    }

    /** The Terraform provider orders the components differently, and that is no reason for a commit. */
    private void generate(String name, String text) {
        Optional<String> stored = stored(path(name));
        if (stored.filter(old -> sameObjects(old, text)).isEmpty()) {
            write(path(name), text);
        }
    }

    private void write(String path, String text) {
        snapshot.requireWritable(path);
        wanted.put(path, text);
    }

    private static boolean sameObjects(String one, String other) {
        try {
            return one.equals(other) || objects(one).equals(objects(other));
        } catch (Failure e) {
            return false;
        }
    }

    public static Set<JsonNode> objects(String text) {
        return DocumentParser.parse(InputText.of("", text)).stream()
                .map(Document::tree)
                .collect(Collectors.toSet());
    }

    private static String kustomization(List<String> others) {
        ObjectNode file = Json.object()
                .put("apiVersion", "kustomize.config.k8s.io/v1beta1")
                .put("kind", "Kustomization");
        Stream.concat(Stream.of(COMPONENTS, SYNC), others.stream())
                .distinct()
                .sorted()
                .forEach(file.putArray("resources")::add);
        return YamlText.of(file);
    }

    /** Without a kustomization Flux applies every manifest in the folder, so a new one must list them all. */
    private List<String> resources(String parent, String prefix) {
        var found = new ArrayList<String>();
        for (String name : snapshot.list(parent)) {
            String path = parent + "/" + name;
            if (snapshot.list(path).isEmpty()
                    ? name.matches(".*\\.ya?ml")
                    : new Kustomize(this::read).find(path).isPresent()) {
                found.add(prefix + name);
            } else {
                found.addAll(resources(path, prefix + name + "/"));
            }
        }
        return found;
    }

    /**
     * What Flux will make of the folder.
     *
     * @param documents those of the text {@code components}
     */
    List<ObjectNode> build(String components, Supplier<List<Document>> documents, Consumer<String> warn) {
        builder.expect(components, documents);
        List<ObjectNode> objects = builder.build(folder);
        builder.warnings().forEach(warn);
        for (String name : List.of(COMPONENTS, SYNC)) {
            if (!builtFrom.contains(path(name))) {
                throw Failure.invalid(
                        builder.find(folder).orElseThrow().name() + " does not list " + name
                                + ", so Flux would delete itself.",
                        "Add it to resources.");
            }
        }
        return objects;
    }

    /** The objects after the patches that Flux applies on top of the folder: its parent's, then the root Kustomization's own. */
    ParentOverlay.Overlaid overlay(List<ObjectNode> objects, JsonNode root) {
        return new ParentOverlay(builder, objects).apply(folder, root);
    }

    /** @param built what the cluster is to hold */
    Optional<Explanation> lostEdits(List<ObjectNode> built, Secrets secrets) {
        var edits = new ManualEdits(built, secrets);
        for (String path : generatedFiles()) {
            Optional.ofNullable(wanted.get(path))
                    .ifPresent(text -> edits.find(path, stored(path).orElseThrow(), text));
        }
        return edits.refusal();
    }

    /** What Flux makes of the folder before this edit. Nothing where Flux is not in it. */
    List<ObjectNode> buildStored() {
        if (stored(path(COMPONENTS)).filter(text -> !text.isBlank()).isEmpty()) {
            return List.of();
        }
        var before = new GitFiles(snapshot, folder);
        if (new Kustomize(before::read).find(folder).isEmpty()) {
            before.write(path(Kustomize.FILE_NAMES.get(0)), kustomization(before.resources(folder, "")));
        }
        return new Kustomize(before::read).build(folder);
    }

    /** A file that the folder is built from. A person may have saved it, and Kustomize accepts a kustomization in UTF-16. */
    private Optional<InputText> read(String path) {
        String text = wanted.get(path);
        if (text != null) {
            return Optional.of(InputText.of(path, text));
        }
        readPaths.add(path);
        return snapshot.read(path).map(bytes -> InputText.decode(path, bytes));
    }

    /**
     * A file that may be replaced, as the UTF-8 that would be written. One in another encoding must count as different, not
     * as equal or as an error: Kustomize reads only the first document of a UTF-16 file.
     */
    private Optional<String> stored(String path) {
        return snapshot.read(path).map(bytes -> new String(bytes, UTF_8));
    }

    private String path(String name) {
        return folder + "/" + name;
    }

    /** The planned edit, for a head on which nobody has changed a file that the plan read or writes. */
    CommitContent editOn(Snapshot head, String message) {
        var content = CommitContent.ofTexts(wanted, message);
        Stream.concat(wanted.keySet().stream(), readPaths.stream())
                .filter(path -> !content.isIn(head, path) && snapshot.differs(head, path))
                .sorted()
                .findFirst()
                .ifPresent(path -> {
                    throw new Failure(
                            "Someone changed " + path + " on " + head.branch() + " after the plan was made.",
                            "Nothing was pushed. Run again to make a new plan.");
                });
        return content;
    }

    /** What the edit does, as the start of a commit's subject. */
    String summary(FluxVersion version) {
        Optional<String> components = stored(path(COMPONENTS)).filter(text -> !text.isBlank());
        if (components.isEmpty()) {
            return "Set up Flux " + version;
        }
        FluxVersion earlier = Components.versionOf(components.get()).orElse(version);
        if (!earlier.equals(version)) {
            return (earlier.compareTo(version) < 0 ? "Upgrade" : "Downgrade") + " Flux from " + earlier + " to "
                    + version;
        }
        boolean regenerated = Stream.of(COMPONENTS, SYNC).map(this::path).anyMatch(wanted::containsKey);
        return (regenerated ? "Change the settings of Flux " : "Patch Flux ") + version;
    }

    boolean differ() {
        return !CommitContent.ofTexts(wanted, "").isIn(snapshot);
    }

    List<Change> changes(Secrets secrets) {
        var changes = new ArrayList<Change>();
        wanted.forEach((path, text) -> {
            Optional<String> old = stored(path);
            if (!old.equals(Optional.of(text))) {
                Change.Action action = text.isEmpty()
                        ? Change.Action.DELETE
                        : old.isEmpty() ? Change.Action.CREATE : Change.Action.UPDATE;
                // Thousands of generated lines tell a reader nothing, when the whole file is created or deleted.
                boolean bulk = path.equals(path(COMPONENTS)) && action != Change.Action.UPDATE;
                UnaryOperator<String> shown = bulk ? GitFiles::header : UnaryOperator.identity();
                Change change =
                        Change.ofYamlFile(file(path), action, shown.apply(old.orElse("")), shown.apply(text), secrets);
                changes.add(
                        bulk ? change.withNotes(List.of("Only the header of this generated file is shown.")) : change);
            }
        });
        kept.forEach((path, why) -> changes.add(
                Change.of(file(path), Change.Action.NONE, Comparison.SAME).withNotes(List.of(why))));
        return changes;
    }

    private static String header(String text) {
        return text.lines().takeWhile(line -> line.matches("---|#.*")).collect(joining("\n"));
    }

    private static Subject file(String path) {
        return new Subject("File", path, null);
    }
}
