package io.jenkins.plugins.gitopsapply.git.objects;

import com.github.benmanes.caffeine.cache.Caffeine;
import io.jenkins.plugins.gitopsapply.InputLimit;
import io.jenkins.plugins.gitopsapply.git.GitRemote;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.eclipse.jgit.internal.storage.dfs.DfsRepositoryDescription;
import org.eclipse.jgit.internal.storage.dfs.InMemoryRepository;
import org.eclipse.jgit.lib.NullProgressMonitor;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.Repository;
import org.eclipse.jgit.revwalk.RevCommit;
import org.eclipse.jgit.revwalk.RevWalk;
import org.eclipse.jgit.transport.PackParser;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Git objects in memory. Where it has a tree, it has all trees below that one too; blobs and parents may be missing. */
@Restricted(NoExternalUse.class)
public final class GitObjects {
    /** The key includes the credential, so that no run reads what only another's may. */
    private static final Map<GitRemote, GitObjects> SHARED = Caffeine.newBuilder()
            .softValues()
            .expireAfterWrite(Duration.ofMinutes(10))
            .executor(Runnable::run)
            .<GitRemote, GitObjects>build()
            .asMap();

    private final Repository repository = new InMemoryRepository(new DfsRepositoryDescription());
    private final RequestQueue fetches = new RequestQueue();
    private volatile @Nullable ObjectId base;

    /** The store of all clients in this JVM that connect in just this way. */
    public static GitObjects sharedBy(GitRemote remote) {
        return SHARED.computeIfAbsent(remote, key -> new GitObjects());
    }

    /** Whoever waits here may find that the fetch before has brought what they need. */
    public RequestQueue fetches() {
        return fetches;
    }

    /** The last commit that was fetched with its trees, or pushed. */
    public Optional<ObjectId> base() {
        return Optional.ofNullable(base);
    }

    public void setBase(ObjectId commit) {
        base = commit;
    }

    public boolean has(ObjectId id) {
        return read(reader -> reader.has(id));
    }

    public boolean hasTrees(ObjectId commit) {
        return has(commit) && has(commit(commit).getTree());
    }

    public RevCommit commit(ObjectId id) {
        return read(reader -> {
            try (var walk = new RevWalk(reader)) {
                return walk.parseCommit(id.copy());
            }
        });
    }

    /** By {@link TreeEntry#raw} name, in Git's order. */
    public Map<String, TreeEntry> tree(ObjectId id) {
        return read(reader -> TreeEntry.of(reader, id));
    }

    public byte[] blob(ObjectId id, String path) {
        return read(reader -> {
            try (InputStream stream = reader.open(id).openStream()) {
                return InputLimit.FILE.read(path, stream);
            }
        });
    }

    public void addPack(InputStream pack) {
        write(inserter -> {
            PackParser parser = inserter.newPackParser(pack);
            parser.setAllowThin(true);
            parser.parse(NullProgressMonitor.INSTANCE);
            return true;
        });
    }

    public void add(NewObjects objects) {
        write(inserter -> {
            objects.insertInto(inserter);
            return true;
        });
    }

    private synchronized <T> T read(StoreAccess<ObjectReader, T> access) {
        try (ObjectReader reader = repository.newObjectReader()) {
            return access.apply(reader);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private synchronized void write(StoreAccess<ObjectInserter, Boolean> access) {
        try (ObjectInserter inserter = repository.newObjectInserter()) {
            access.apply(inserter);
            inserter.flush();
        } catch (IOException e) {
            throw new TransientFailure(
                            "The Git host sent objects that cannot be read: " + e.getMessage(),
                            "Check the repository with git fsck.")
                    .causedBy(e);
        }
    }

    private interface StoreAccess<A, T> {
        T apply(A access) throws IOException;
    }
}
