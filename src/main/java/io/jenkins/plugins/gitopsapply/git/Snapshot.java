package io.jenkins.plugins.gitopsapply.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.objects.GitObjects;
import io.jenkins.plugins.gitopsapply.git.objects.NewObjects;
import io.jenkins.plugins.gitopsapply.git.objects.TreeEntry;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.CommitBuilder;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.FileMode;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.PersonIdent;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The files of a branch at one commit. Where the branch does not exist, those of the commit that it would start at.
 * Content is fetched when it is first read, within its client's deadline. Threads may share a snapshot.
 */
@Restricted(NoExternalUse.class)
public final class Snapshot {
    private final GitObjects store;
    private final @Nullable ObjectFetcher fetcher;
    private final String branch;
    private final @Nullable String source;
    private final @Nullable ObjectId commit;
    private final Map<ObjectId, Map<String, TreeEntry>> trees = new ConcurrentHashMap<>();
    private volatile @Nullable TreeEntry root;

    Snapshot(
            GitObjects store,
            @Nullable ObjectFetcher fetcher,
            String branch,
            @Nullable String source,
            @Nullable ObjectId commit) {
        this.store = store;
        this.fetcher = fetcher;
        this.branch = branch;
        this.source = source;
        this.commit = commit;
    }

    /** A branch without commits, in memory. */
    public static Snapshot empty(String branch) {
        return new Snapshot(new GitObjects(), null, branch, branch, null);
    }

    /** This snapshot after a commit of these files, which is made in memory only. */
    public Snapshot with(Map<String, FileContent> files) {
        ObjectId edited =
                commit(new CommitContent(files, "Edit"), new CommitAuthor("Nobody", "", null), new NewObjects());
        return new Snapshot(store, fetcher, branch, source, edited);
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

    Optional<ObjectId> commit() {
        return Optional.ofNullable(commit);
    }

    /** Empty where there is no file. A link or submodule on the way is refused, never followed. */
    public Optional<byte[]> read(String path) {
        return file(path).map(entry -> {
            prefetch(List.of(path));
            return store.blob(entry.id(), path);
        });
    }

    /** Fetches these files with one request, where reading them one by one might take one each. Others are skipped. */
    public void prefetch(Collection<String> paths) {
        var missing = new LinkedHashMap<ObjectId, String>();
        for (String path : paths) {
            lookUp(path)
                    .filter(entry -> !entry.isFolder() && !entry.isLink() && !store.has(entry.id()))
                    .ifPresent(entry -> missing.put(entry.id(), path));
        }
        if (fetcher != null && !missing.isEmpty()) {
            fetcher.requireBlobs(
                    missing.keySet(), nearbyFolder(missing.values().iterator().next()));
        }
    }

    /** The largest folder around the file that has few files, unless most of them are here: in a small repository, its root. */
    private Optional<ObjectId> nearbyFolder(String path) {
        for (int end = 0; end >= 0; end = path.indexOf('/', end + 1)) {
            TreeEntry folder = lookUp(path.substring(0, end)).orElseThrow();
            var files = new ArrayList<TreeEntry>();
            if (visit(folder, "", (name, file) -> files.add(file) && files.size() <= ObjectFetcher.MAX_NEARBY_FILES)) {
                long missing =
                        files.stream().filter(file -> !store.has(file.id())).count();
                return missing * 2 > files.size() ? Optional.of(folder.id()) : Optional.empty();
            }
        }
        return Optional.empty();
    }

    public boolean isExecutable(String path) {
        return file(path).filter(TreeEntry::isExecutable).isPresent();
    }

    /** Fails unless the path is a regular file or is unused. */
    public void requireWritable(String path) {
        if (!list(path).isEmpty()) {
            throw new Failure(
                    path + " is a folder on the branch " + source + ", not a file.", "Move or rename that folder.");
        }
    }

    /** Whether the file has other content in the other snapshot, or exists in only one of them. */
    public boolean differs(Snapshot other, String path) {
        return !contentId(path).equals(other.contentId(path));
    }

    private Optional<ObjectId> contentId(String path) {
        return lookUp(path).filter(entry -> !entry.isFolder()).map(TreeEntry::id);
    }

    /** Whether a commit of this content would leave the path as it is. */
    boolean has(String path, FileContent content) {
        Optional<TreeEntry> file = lookUp(path).filter(entry -> !entry.isFolder());
        return file.map(TreeEntry::id)
                        .equals(content.bytes().map(bytes -> new NewObjects().add(Constants.OBJ_BLOB, bytes)))
                && file.filter(TreeEntry::isLink).isEmpty()
                && content.executable()
                        .map(wanted -> wanted == isExecutable(path))
                        .orElse(true);
    }

    /** The names in a folder; none where it is not one. */
    public List<String> list(String path) {
        return entries(find(path).orElse(null)).values().stream()
                .map(TreeEntry::name)
                .toList();
    }

    /** The paths of all files, links and submodules below a folder, from the repository's root, which is "". */
    public List<String> walk(String folder) {
        var paths = new ArrayList<String>();
        find(folder)
                .ifPresent(
                        entry -> visit(entry, folder.isEmpty() ? "" : folder + "/", (path, file) -> paths.add(path)));
        return paths;
    }

    /** The target of each symbolic link, as it is written, by the link's path. */
    public Map<String, String> symbolicLinks() {
        var links = new TreeMap<String, ObjectId>();
        visit(root(), "", (path, file) -> {
            if (FileMode.SYMLINK.equals(file.mode().getBits())) {
                links.put(path, file.id());
            }
            return true;
        });
        if (fetcher != null) {
            fetcher.requireBlobs(Set.copyOf(links.values()), Optional.empty());
        }
        var targets = new TreeMap<String, String>();
        links.forEach((path, id) -> targets.put(path, new String(store.blob(id, path), UTF_8)));
        return targets;
    }

    /** Whether there is a symbolic link or a submodule at this very path. */
    public boolean isLink(String path) {
        return lookUp(path).filter(TreeEntry::isLink).isPresent();
    }

    /** Goes on for as long as the visitor returns true, and says whether it always did. */
    private boolean visit(TreeEntry folder, String prefix, BiPredicate<String, TreeEntry> visitor) {
        for (TreeEntry entry : entries(folder).values()) {
            String path = prefix + entry.name();
            if (!(entry.isFolder() ? visit(entry, path + "/", visitor) : visitor.test(path, entry))) {
                return false;
            }
        }
        return true;
    }

    /** The files whose content or mode differs in the other snapshot, or that only one of them has. No file is fetched. */
    public List<String> changedPaths(Snapshot other) {
        var changed = new TreeSet<String>();
        compare(root(), other, other.root(), "", changed);
        return List.copyOf(changed);
    }

    private void compare(
            @Nullable TreeEntry own, Snapshot other, @Nullable TreeEntry theirs, String path, Set<String> changed) {
        if (own != null
                && theirs != null
                && own.id().equals(theirs.id())
                && own.mode().getBits() == theirs.mode().getBits()) {
            return;
        }
        if ((own != null && !own.isFolder()) || (theirs != null && !theirs.isFolder())) {
            changed.add(path);
        }
        Map<String, TreeEntry> ownEntries = entries(own);
        Map<String, TreeEntry> theirEntries = other.entries(theirs);
        var all = new HashMap<>(ownEntries);
        all.putAll(theirEntries);
        all.forEach((raw, entry) -> compare(
                ownEntries.get(raw),
                other,
                theirEntries.get(raw),
                (path.isEmpty() ? "" : path + "/") + entry.name(),
                changed));
    }

    private Optional<TreeEntry> file(String path) {
        return find(path).filter(entry -> !entry.isFolder());
    }

    private Optional<TreeEntry> find(String path) {
        requireFoldersAbove(path, Set.of());
        return lookUp(path).map(entry -> requireNoLink(path, entry));
    }

    /** @param deleted files that are not in the way, since the same commit deletes them */
    private void requireFoldersAbove(String path, Set<String> deleted) {
        for (int end = path.indexOf('/'); end >= 0; end = path.indexOf('/', end + 1)) {
            String above = path.substring(0, end);
            if (!deleted.contains(above)
                    && lookUp(above)
                            .filter(entry -> !requireNoLink(above, entry).isFolder())
                            .isPresent()) {
                throw Failure.invalid(
                        above + " is a file on the branch " + source + ", not a folder.", "Use another path.");
            }
        }
    }

    private static TreeEntry requireNoLink(String path, TreeEntry entry) {
        if (entry.isLink()) {
            throw Failure.invalid(path + " is a symbolic link or a submodule.", "Use regular files and folders there.");
        }
        return entry;
    }

    private Optional<TreeEntry> lookUp(String path) {
        TreeEntry entry = root();
        for (String name : path.isEmpty() ? List.<String>of() : List.of(path.split("/"))) {
            entry = entries(entry).get(TreeEntry.raw(name));
        }
        return Optional.ofNullable(entry);
    }

    /** None for what is not a folder. */
    private Map<String, TreeEntry> entries(@Nullable TreeEntry folder) {
        return folder != null && folder.isFolder() ? tree(folder.id()) : Map.of();
    }

    private Map<String, TreeEntry> tree(ObjectId id) {
        return id.equals(ObjectId.zeroId()) ? Map.of() : trees.computeIfAbsent(id, store::tree);
    }

    private TreeEntry root() {
        TreeEntry known = root;
        if (known == null) {
            if (commit != null && fetcher != null) {
                fetcher.requireTrees(branch, commit);
            }
            known = new TreeEntry(
                    "",
                    FileMode.TREE,
                    commit == null
                            ? ObjectId.zeroId()
                            : store.commit(commit).getTree().copy());
            root = known;
        }
        return known;
    }

    /** Makes a commit on top of this one, in memory only. */
    ObjectId commit(CommitContent edit, CommitAuthor author, NewObjects added) {
        requireWritable(edit.files());
        var builder = new CommitBuilder();
        builder.setTreeId(added.add(Constants.OBJ_TREE, TreeEntry.edit(this::tree, root().id(), edit.files(), added)));
        commit().ifPresent(builder::setParentId);
        var person = new PersonIdent(author.name(), author.email(), Instant.now(), ZoneOffset.UTC);
        builder.setAuthor(person);
        builder.setCommitter(person);
        builder.setMessage(edit.message().strip() + "\n");
        CommitAuthor.SigningKey key = author.signingKey();
        try {
            if (key != null) {
                CommitSigner.unlock(key).sign(builder);
            }
            ObjectId id = added.add(Constants.OBJ_COMMIT, builder.build());
            store.add(added);
            return id;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A file replaces a link or a folder, or a folder a file, only where the commit also deletes what is there. */
    private void requireWritable(Map<String, FileContent> files) {
        Set<String> deleted = files.keySet().stream()
                .filter(path -> FileContent.DELETED.equals(files.get(path)))
                .collect(Collectors.toSet());
        for (String path : files.keySet()) {
            if (Stream.of(path.split("/", -1)).anyMatch(name -> name.matches("(?i)|\\.|\\.\\.|\\.git"))) {
                throw Failure.invalid(
                        "\"" + path + "\" is not a path that Git can store.",
                        "Use a path without \".\", \"..\", \".git\" or an empty part.");
            }
            requireFoldersAbove(path, deleted);
            if (!deleted.contains(path) && lookUp(path).isPresent() && !deleted.containsAll(walk(path))) {
                requireWritable(path);
            }
        }
    }
}
