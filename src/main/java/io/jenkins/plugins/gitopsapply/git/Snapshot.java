package io.jenkins.plugins.gitopsapply.git;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.InputLimit;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.eclipse.jgit.lib.CommitBuilder;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.ObjectLoader;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevWalk;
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
