package io.jenkins.plugins.gitopsapply.promote.edit;

import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.FileContent;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.LocatedValue;
import io.jenkins.plugins.gitopsapply.promote.edit.tree.RepositoryPaths;
import io.jenkins.plugins.gitopsapply.promote.edit.yaml.YamlFile;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files of a snapshot, with the changes that have been made to them. */
final class RepositoryFiles {
    static final String CHART = "Chart.yaml";
    static final String CHART_LOCK = "Chart.lock";
    static final List<String> KUSTOMIZATIONS = List.of("kustomization.yaml", "kustomization.yml", "Kustomization");

    private final Snapshot snapshot;
    private final Map<String, FileContent> written = new TreeMap<>();
    private final Map<String, YamlFile> parsed = new HashMap<>();

    RepositoryFiles(Snapshot snapshot) {
        this.snapshot = snapshot;
    }

    /** Empty where an attempt to read or parse a file is refused. Trouble with the Git host is still thrown. */
    static <T> Optional<T> unlessRefused(Supplier<Optional<T>> attempt) {
        try {
            return attempt.get();
        } catch (Failure e) {
            if (e.explanation().code() != ErrorCode.INVALID_INPUT) {
                throw e;
            }
            return Optional.empty();
        }
    }

    void prefetch(Collection<String> paths) {
        snapshot.prefetch(paths);
    }

    Optional<byte[]> bytes(String path) {
        FileContent content = written.get(path);
        return content == null ? snapshot.read(path) : content.bytes();
    }

    Optional<WorkspaceFile> file(String path) {
        // A file may take the place of a folder, and a folder that of a file.
        if (!written.containsKey(path) && isBelowAFile(path)) {
            return Optional.empty();
        }
        return bytes(path)
                .map(bytes -> new WorkspaceFile(
                        bytes,
                        Optional.ofNullable(written.get(path))
                                .flatMap(FileContent::executable)
                                .orElseGet(() -> snapshot.isExecutable(path))));
    }

    private boolean isBelowAFile(String path) {
        return unlessRefused(() -> Optional.of(snapshot.list(path))).isEmpty()
                && unlessRefused(() -> snapshot.list(RepositoryPaths.parent(path)).stream()
                                .findAny())
                        .isEmpty();
    }

    Optional<String> hash(String path) {
        return file(path).map(WorkspaceFile::hash);
    }

    /** Refuses a file that is not YAML or JSON. */
    Optional<YamlFile> yaml(String path) {
        return Optional.ofNullable(parsed.computeIfAbsent(
                path,
                any -> bytes(path).map(bytes -> YamlFile.parse(path, bytes)).orElse(null)));
    }

    /** Passes over a file that is not YAML or JSON. */
    Optional<YamlFile> search(String path) {
        return unlessRefused(() -> yaml(path));
    }

    /** The first document of a file. */
    Optional<LocatedValue> document(String path) {
        return yaml(path).map(file -> LocatedValue.documentsOf(file).get(0));
    }

    Optional<LocatedValue> kustomization(String folder) {
        List<String> names = list(folder);
        return KUSTOMIZATIONS.stream()
                .filter(names::contains)
                .findFirst()
                .flatMap(name -> document(RepositoryPaths.join(folder, name)));
    }

    static boolean isKustomization(String path) {
        return KUSTOMIZATIONS.contains(RepositoryPaths.name(path));
    }

    /** A link is none. */
    boolean isFolder(String path) {
        return unlessRefused(() -> list(path).stream().findAny()).isPresent();
    }

    boolean isChart(String folder) {
        return list(folder).contains(CHART);
    }

    /** The names in a folder. It reads no file. */
    List<String> list(String folder) {
        if (written.keySet().stream().noneMatch(path -> addsOrDeletes(folder, path))) {
            return snapshot.list(folder);
        }
        int start = RepositoryPaths.join(folder, "").length();
        return walk(folder).stream()
                .map(path -> path.substring(start).split("/", 2)[0])
                .distinct()
                .toList();
    }

    private boolean addsOrDeletes(String folder, String path) {
        FileContent content = written.get(path);
        return content != null
                && RepositoryPaths.contains(folder, path)
                && (content.executable().isPresent() || content.equals(FileContent.DELETED));
    }

    /** The paths of all files below a folder. */
    List<String> walk(String folder) {
        return Stream.concat(snapshot.walk(folder).stream(), written.keySet().stream())
                .filter(path ->
                        RepositoryPaths.contains(folder, path) && !FileContent.DELETED.equals(written.get(path)))
                .distinct()
                .sorted()
                .toList();
    }

    void write(YamlFile file) {
        byte[] bytes = file.bytes();
        written.put(
                file.name(),
                Optional.ofNullable(written.get(file.name()))
                        .flatMap(FileContent::executable)
                        .map(executable -> FileContent.of(bytes, executable))
                        .orElseGet(() -> FileContent.keepingMode(bytes)));
        parsed.put(file.name(), file);
    }

    /** @param file null deletes it */
    void write(String path, @Nullable WorkspaceFile file) {
        written.put(path, file == null ? FileContent.DELETED : FileContent.of(file.content(), file.executable()));
        parsed.remove(path);
    }

    Map<String, FileContent> changed() {
        var original = new RepositoryFiles(snapshot);
        var changed = new TreeMap<>(written);
        changed.keySet().removeIf(path -> hash(path).equals(original.hash(path)));
        return changed;
    }
}
