package io.jenkins.plugins.gitopsapply.git;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.InputLimit;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.CommitBuilder;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.ObjectLoader;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.treewalk.TreeWalk;
import org.jspecify.annotations.Nullable;

/** The files of a branch at one commit. Where the branch does not exist, those of the commit that it would start at. */
public final class Snapshot {
    private final Repository repository;
    private final String branch;
    private final @Nullable String source;
    private final @Nullable ObjectId commit;

    public Snapshot(Repository repository, String branch, @Nullable String source, @Nullable ObjectId commit) {
        this.repository = repository;
        this.branch = branch;
        this.source = source;
        this.commit = commit;
    }

    /** A branch without commits, in memory. */
    public static Snapshot empty(String branch) {
        return new Snapshot(new ShallowRepository(), branch, branch, null);
    }

    /** This snapshot after a commit of these files, which is made in memory only. */
    public Snapshot with(Map<String, FileContent> files) {
        return new Snapshot(
                repository,
                branch,
                source,
                commit(new CommitContent(files, "Edit"), new CommitAuthor("Nobody", "", null)));
    }

    /** The paths of all files, links and submodules below a folder, from the repository's root, which is "". */
    public List<String> walk(String folder) {
        String prefix = folder.isEmpty() ? "" : folder + "/";
        return entries().keySet().stream()
                .filter(path -> path.startsWith(prefix))
                .toList();
    }

    /** Fetches these files with one request, where reading them one by one would take one each. Others are skipped. */
    public void prefetch(Collection<String> paths) {}

    /** The files whose content or mode differs in the other snapshot, or that only one of them has. */
    public List<String> changedPaths(Snapshot other) {
        Map<String, String> own = entries();
        Map<String, String> others = other.entries();
        return Stream.concat(own.keySet().stream(), others.keySet().stream())
                .distinct()
                .filter(path -> !Objects.equals(own.get(path), others.get(path)))
                .sorted()
                .toList();
    }

    public boolean isExecutable(String path) {
        return entries().getOrDefault(path, "").startsWith(FileMode.EXECUTABLE_FILE.toString());
    }

    boolean has(String path, FileContent file) {
        return Arrays.equals(read(path).orElse(null), file.bytes().orElse(null))
                && file.executable().map(wanted -> wanted == isExecutable(path)).orElse(true);
    }

    private Map<String, String> entries() {
        var entries = new TreeMap<String, String>();
        try (var walk = new TreeWalk(repository)) {
            if (commit != null) {
                walk.addTree(tree(walk.getObjectReader()));
                walk.setRecursive(true);
                while (walk.next()) {
                    entries.put(
                            walk.getPathString(),
                            walk.getFileMode() + walk.getObjectId(0).name());
                }
            }
            return entries;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String branch() {
        return branch;
    }

    public boolean branchExists() {
        return branch.equals(source);
    }

    /** The branch that was read; empty where there is none to start from. */
    public Optional<String> source() {
        return Optional.ofNullable(source);
    }

    public Optional<String> revision() {
        return commit().map(ObjectId::name);
    }

    public Optional<ObjectId> commit() {
        return Optional.ofNullable(commit);
    }

    public Repository repository() {
        return repository;
    }

    /** Empty where there is no file. A link or submodule on the way is refused, never followed. */
    public Optional<byte[]> read(String path) {
        try (ObjectReader reader = repository.newObjectReader()) {
            Optional<TreeEntry> entry = find(reader, path).filter(each -> !each.isFolder());
            return entry.isEmpty()
                    ? Optional.empty()
                    : Optional.of(content(path, reader.open(entry.get().id())));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Fails unless the path is a regular file or is unused. */
    public void requireWritable(String path) {
        if (!list(path).isEmpty()) {
            throw new Failure(
                    path + " is a folder on the branch " + source + ", not a file.", "Move or rename that folder.");
        }
    }

    /** Whether the commit is among those that were fetched. */
    boolean hasCommit(ObjectId id) {
        try {
            return repository.getObjectDatabase().has(id);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Whether the file has other content in the other snapshot, or exists in only one of them. */
    public boolean differs(Snapshot other, String path) {
        return !Arrays.equals(read(path).orElse(null), other.read(path).orElse(null));
    }

    private static byte[] content(String path, ObjectLoader file) throws IOException {
        try (InputStream stream = file.openStream()) {
            return InputLimit.FILE.read(path, stream);
        }
    }

    /** The names in a folder; none where it is not one. */
    public List<String> list(String path) {
        try (ObjectReader reader = repository.newObjectReader()) {
            ObjectId folder = find(reader, path)
                    .filter(TreeEntry::isFolder)
                    .map(TreeEntry::id)
                    .orElse(null);
            return TreeEntry.of(reader, folder).stream().map(TreeEntry::name).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Optional<TreeEntry> find(ObjectReader reader, String path) throws IOException {
        Optional<TreeEntry> entry = Optional.of(TreeEntry.named("", FileMode.TREE, tree(reader)));
        var walked = new StringJoiner("/");
        for (String name : path.isEmpty() ? List.<String>of() : List.of(path.split("/"))) {
            if (entry.isEmpty()) {
                break;
            }
            if (!entry.get().isFolder()) {
                throw new Failure(
                        walked + " is a file on the branch " + source + ", not a folder.", "Use another path.");
            }
            walked.add(name);
            entry = TreeEntry.of(reader, entry.get().id()).stream()
                    .filter(each -> each.name().equals(name))
                    .findFirst();
            if (entry.filter(TreeEntry::isLink).isPresent()) {
                throw new Failure(
                        walked + " is a symbolic link or a submodule.", "Use regular files and folders there.");
            }
        }
        return entry;
    }

    private ObjectId tree(ObjectReader reader) throws IOException {
        try (var walk = new RevWalk(reader)) {
            return commit == null
                    ? ObjectId.zeroId()
                    : walk.parseCommit(commit).getTree().copy();
        }
    }

    /** Makes a commit on top of this one, in memory only. */
    public ObjectId commit(CommitContent edit, CommitAuthor author) {
        edit.files().keySet().forEach(this::requireWritable);
        try (ObjectInserter inserter = repository.newObjectInserter();
                ObjectReader reader = repository.newObjectReader()) {
            var builder = new CommitBuilder();
            builder.setTreeId(inserter.insert(TreeEntry.edit(reader, inserter, tree(reader), edit.files())));
            commit().ifPresent(builder::setParentId);
            var person = new PersonIdent(author.name(), author.email(), Instant.now(), ZoneOffset.UTC);
            builder.setAuthor(person);
            builder.setCommitter(person);
            builder.setMessage(edit.message().strip() + "\n");
            CommitAuthor.SigningKey key = author.signingKey();
            if (key != null) {
                CommitSigner.unlock(key).sign(builder);
            }
            ObjectId id = inserter.insert(builder);
            inserter.flush();
            return id;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
