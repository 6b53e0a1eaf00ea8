package io.jenkins.plugins.gitopsapply.promote.edit;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.FileContent;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.LocatedValue;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.RepositoryPaths;
import io.jenkins.plugins.gitopsapply.promote.edit.yaml.Assignment;
import io.jenkins.plugins.gitopsapply.promote.edit.yaml.ScalarValue;
import io.jenkins.plugins.gitopsapply.promote.edit.yaml.YamlFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Collects the edits of one commit on one snapshot. Later calls see earlier ones. Each edit returns every value that
 * must hold, also one that is right already, with what the snapshot has there as {@link ValueEdit#before}.
 */
@Restricted(NoExternalUse.class)
public final class RepositoryEditor {
    private static final String SETTER = "$imagepolicy";

    private final RepositoryFiles original;
    private final RepositoryFiles files;
    private final Function<JsonNode, Optional<RepositoryFiles>> otherSources;
    private final Map<ValueLocation, ValueEdit> edits = new HashMap<>();

    /** @param otherSources reads an Application's source in another repository or revision, if the run may */
    public RepositoryEditor(Snapshot snapshot, Function<JsonNode, Optional<Snapshot>> otherSources) {
        this.original = new RepositoryFiles(snapshot);
        this.files = new RepositoryFiles(snapshot);
        var opened = new HashMap<JsonNode, Optional<RepositoryFiles>>();
        this.otherSources = source ->
                opened.computeIfAbsent(source, any -> otherSources.apply(source).map(RepositoryFiles::new));
    }

    public List<ValueEdit> setImage(SourceFiles target, ImageReference image) {
        return write(images(target).rewrite(image));
    }

    /**
     * The image of this name as the target's files render it now; empty if the target does not use it. Its name is
     * another where a kustomization or a global registry renames it.
     */
    public Optional<ImageReference> imageOf(SourceFiles target, String imageName) {
        return images(target).named(imageName).stream().map(ImageSite::image).findFirst();
    }

    /** The images in Helm values that are no part of a repository. */
    public static List<ImageReference> imagesInValues(JsonNode values) {
        return ImageSite.in(HelmValues.ofFile(LocatedValue.ofObject("values", values))).stream()
                .map(ImageSite::image)
                .toList();
    }

    private TargetImages images(SourceFiles target) {
        return new TargetImages(new SourceFolder(files, target), otherSources);
    }

    public List<ValueEdit> set(SourceFiles target, String fileAndKey, String value) {
        return write(new KeyAssignment(new SourceFolder(files, target), otherSources, fileAndKey).rewrite(value));
    }

    public List<ValueEdit> setChartVersion(SourceFiles target, String version) {
        return write(new ChartVersions(new SourceFolder(files, target), version).rewrite());
    }

    private List<ValueEdit> write(List<LocatedValue.Rewrite> rewrites) {
        var assignments = new LinkedHashMap<YamlFile, List<Assignment>>();
        var made = new LinkedHashSet<ValueEdit>();
        for (LocatedValue.Rewrite rewrite : rewrites) {
            LocatedValue target = rewrite.target();
            YamlFile file = target.file();
            if (file == null) {
                throw target.overrides("value");
            }
            ValueLocation location = ValueLocation.of(file, target.document(), target.path());
            ScalarValue value = rewrite.value();
            var edit = new ValueEdit(
                    location,
                    original.search(file.name())
                            .flatMap(location::readIn)
                            .map(ScalarValue::text)
                            .orElse(null),
                    value == null ? null : value.text());
            if (edit.changes() && file.comment(target.document(), target.path()).contains(SETTER)) {
                throw Failure.invalid(
                        target.place() + ": Flux's image automation sets this value (" + SETTER
                                + "), and would overwrite the edit.",
                        "Remove that comment, or leave this image to the automation.");
            }
            made.add(edit);
            assignments
                    .computeIfAbsent(file, any -> new ArrayList<>())
                    .add(new Assignment(target.document(), target.path(), value));
        }
        assignments.entrySet().stream()
                .map(each -> each.getKey().with(each.getValue()))
                .toList()
                .forEach(files::write);
        return record(List.copyOf(made));
    }

    /** Refuses where this undoes an earlier edit of the same commit. */
    private List<ValueEdit> record(List<ValueEdit> made) {
        for (ValueEdit edit : made) {
            ValueEdit earlier = edits.put(edit.location(), edit);
            if (earlier != null && !earlier.equals(edit)) {
                throw Failure.invalid(
                        "Two edits give " + edit.location() + " different values.", "Remove one of them.");
            }
        }
        return made;
    }

    /** @param replacement the files by their paths within the folder */
    public List<ValueEdit> replaceFolder(SourceFiles target, Map<String, WorkspaceFile> replacement) {
        var folder = new SourceFolder(files, target);
        if (target.declared().isPresent() || folder.hasRemoteChart()) {
            throw Failure.invalid(
                    argument("files") + " replaces a whole folder, but this target is only a part of "
                            + RepositoryPaths.describe(folder.path()) + ".",
                    "Promote the Kustomization or the folder instead.");
        }
        if (replacement.isEmpty()) {
            throw Failure.invalid(
                    "The folder in " + argument("files") + " has no files, so everything in "
                            + RepositoryPaths.describe(folder.path()) + " would be deleted.",
                    "Check the step that fills that folder.");
        }
        var wanted = new TreeMap<String, WorkspaceFile>();
        replacement.forEach((name, file) -> {
            RepositoryPaths.require("", name, "In " + argument("files") + ", the file");
            wanted.put(
                    RepositoryPaths.require(folder.path(), "./" + name, "In " + argument("files") + ", the file"),
                    file);
        });
        var paths = new TreeSet<>(files.walk(folder.path()));
        paths.addAll(wanted.keySet());
        files.prefetch(paths);
        boolean overridden = !folder.kustomizeSetting("images").isEmpty();
        List<ImageReference> oldImages = overridden ? images(target).inUse() : List.of();
        var made = new ArrayList<ValueEdit>();
        for (String path : paths) {
            files.write(path, wanted.get(path));
            made.add(new ValueEdit(
                    new ValueLocation(path, "", ""),
                    original.hash(path).orElse(null),
                    files.hash(path).orElse(null)));
        }
        if (overridden) {
            images(target).inUse().stream()
                    .filter(image -> !oldImages.contains(image))
                    .forEach(image -> folder.requireNoImageOverride(image.name()));
        }
        if (edits.keySet().stream().anyMatch(earlier -> !earlier.key().isEmpty() && paths.contains(earlier.file()))) {
            throw Failure.invalid(
                    argument("files") + " would replace a file that another edit of this promotion changes.",
                    "Make that change in the workspace's files.");
        }
        return record(made);
    }

    /**
     * Puts back the values of {@code before}, only where those of {@code after} still stand, and returns only those. An
     * image's tag and digest are put back together or not at all.
     */
    public List<ValueEdit> restore(Snapshot before, Snapshot after, List<ValueLocation> locations) {
        var old = new RepositoryFiles(before);
        var promoted = new RepositoryFiles(after);
        Map<String, List<ValueLocation>> byFile = locations.stream()
                .distinct()
                .collect(Collectors.groupingBy(ValueLocation::file, TreeMap::new, Collectors.toList()));
        Stream.of(old, promoted, files).forEach(each -> each.prefetch(byFile.keySet()));
        var made = new ArrayList<ValueEdit>();
        byFile.forEach((path, inFile) -> {
            Optional<String> written = promoted.hash(path);
            var whole = new ValueLocation(path, "", "");
            if (inFile.contains(whole)
                    && files.hash(path).equals(written)
                    && !old.hash(path).equals(written)) {
                files.write(path, old.file(path).orElse(null));
                made.add(new ValueEdit(
                        whole, written.orElse(null), old.hash(path).orElse(null)));
                return;
            }
            List<ValueLocation> values = inFile.stream()
                    .filter(each -> !each.equals(whole))
                    .flatMap(each -> Stream.concat(Stream.of(each), partners(each, old, promoted).stream()))
                    .filter(each -> each.file().equals(path) && partnerStands(each, old, promoted))
                    .distinct()
                    .toList();
            List<YamlFile> versions = Stream.of(old, promoted, files)
                    .filter(any -> !values.isEmpty())
                    .flatMap(each -> each.search(path).stream())
                    .toList();
            if (versions.size() == 3) {
                var restoration = new Restoration(versions.get(0), versions.get(1), versions.get(2));
                made.addAll(restore(restoration, values, original.hash(path).equals(written)));
            }
        });
        made.forEach(edit -> edits.put(edit.location(), edit));
        // Another target of this commit may have put back the same values already.
        return Stream.concat(
                        made.stream(),
                        locations.stream()
                                .map(edits::get)
                                .filter(Objects::nonNull)
                                .filter(edit -> edit.location()
                                                .textIn(promoted)
                                                .equals(Optional.ofNullable(edit.before()))
                                        && edit.location().textIn(old).equals(Optional.ofNullable(edit.after()))))
                .distinct()
                .toList();
    }

    /** Those of a commit's values that the snapshot still has, each along with its {@link ValueLocation#partners}. */
    public List<ValueEdit> standing(Snapshot before, Snapshot after, List<ValueLocation> locations) {
        var old = new RepositoryFiles(before);
        var promoted = new RepositoryFiles(after);
        return locations.stream()
                .filter(each ->
                        each.textIn(promoted).equals(each.textIn(original)) && partnerStands(each, old, promoted))
                .map(each -> {
                    String text = each.textIn(promoted).orElse(null);
                    return new ValueEdit(each, text, text);
                })
                .toList();
    }

    private boolean partnerStands(ValueLocation location, RepositoryFiles old, RepositoryFiles promoted) {
        return partners(location, old, promoted).stream()
                .allMatch(partner -> Restoration.same(partner.readIn(promoted), partner.readIn(original)));
    }

    private List<ValueLocation> partners(ValueLocation location, RepositoryFiles old, RepositoryFiles promoted) {
        return location.partners(
                other -> Stream.of(old, promoted, original).flatMap(each -> other.textIn(each).stream()));
    }

    private List<ValueEdit> restore(Restoration restoration, List<ValueLocation> locations, boolean untouched) {
        List<ValueLocation> restored =
                locations.stream().filter(restoration::applies).toList();
        if (!restored.isEmpty()) {
            files.write(restoration.undo(restored, untouched));
        }
        return restored.stream()
                .map(location -> new ValueEdit(
                        location,
                        location.readIn(restoration.after())
                                .map(ScalarValue::text)
                                .orElse(null),
                        location.readIn(restoration.before())
                                .map(ScalarValue::text)
                                .orElse(null)))
                .toList();
    }

    /** Whether the value's place in the snapshot's file makes it a secret. */
    public boolean wasSecret(ValueLocation location) {
        return location.isSecretIn(original);
    }

    /** The same, after the edits so far. */
    public boolean isSecret(ValueLocation location) {
        return location.isSecretIn(files);
    }

    /** Empty if nothing changes. */
    public Map<String, FileContent> changedFiles() {
        return files.changed();
    }
}
