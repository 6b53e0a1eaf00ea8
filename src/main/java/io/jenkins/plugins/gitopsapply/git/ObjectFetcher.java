package io.jenkins.plugins.gitopsapply.git;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.objects.GitObjects;
import io.jenkins.plugins.gitopsapply.git.transport.FetchRequest;
import io.jenkins.plugins.gitopsapply.git.transport.HostRefusal;
import io.jenkins.plugins.gitopsapply.git.transport.RemoteRef;
import io.jenkins.plugins.gitopsapply.git.transport.RemoteRepository;
import io.jenkins.plugins.gitopsapply.net.Retry;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;

/** Brings into the store what it lacks, and as little else as the host allows. */
final class ObjectFetcher {
    /** How many commits to search before the answer is "unknown". */
    static final List<Integer> SEARCH_DEPTHS = List.of(32, 1024);

    /** With the largest file that comes along, this stays below {@link InputLimit#FETCH}. */
    static final int MAX_NEARBY_FILES = 200;

    private static final String SMALL_BLOBS = "blob:limit=" + 256 * 1024;
    private static final int BLOBS_PER_REQUEST = 2_000;
    private static final int MAX_DEPTH = 1 << 20;

    private final RemoteRepository host;
    private final GitObjects store;
    private final Retry retry;
    private final Set<String> refusedFilters = ConcurrentHashMap.newKeySet();

    ObjectFetcher(RemoteRepository host, GitObjects store, Retry retry) {
        this.host = host;
        this.store = store;
        this.retry = retry;
    }

    GitObjects store() {
        return store;
    }

    /** The head of a branch that must exist. */
    Snapshot head(String branch) {
        return head(branch, Optional.empty());
    }

    /** @param known spares the first attempt a request */
    Snapshot head(String branch, Optional<ObjectId> known) {
        var unused = new ArrayDeque<>(known.map(id -> new RemoteRef(Constants.R_HEADS + branch, id)).stream()
                .toList());
        return retrying(() -> withTrees(branch, unused.isEmpty() ? requireRef(branch) : unused.remove()));
    }

    /** The head of the branch; where it is missing, of {@code start} or the default branch. */
    Snapshot headOrStart(String branch, String start) {
        return retrying(
                () -> host.findRef(List.of(Constants.R_HEADS + branch, Constants.R_HEADS + start, Constants.HEAD))
                        .map(ref -> withTrees(branch, ref))
                        .orElseGet(() -> new Snapshot(store, this, branch, null, null)));
    }

    ObjectId headId(String branch) {
        return retrying(() -> requireRef(branch).id());
    }

    Optional<RemoteRef> findRef(List<String> names) {
        return retrying(() -> host.findRef(names));
    }

    /** Nothing is fetched until it is read. */
    Snapshot at(String branch, ObjectId commit) {
        return new Snapshot(store, this, branch, branch, commit);
    }

    private RemoteRef requireRef(String branch) {
        return host.findRef(List.of(Constants.R_HEADS + branch))
                .orElseThrow(() -> new Failure(
                        host.url() + " has no branch " + branch + ".",
                        "Check its name, and that nobody has deleted it."));
    }

    private Snapshot withTrees(String branch, RemoteRef ref) {
        racingWithPushes(() -> fetchTrees(ref.id()));
        return new Snapshot(store, this, branch, Repository.shortenRefName(ref.name()), ref.id());
    }

    void requireTrees(String branch, ObjectId commit) {
        if (store.hasTrees(commit)) {
            return;
        }
        if (!retrying(host::canFetchById)) {
            requireCommit(branch, commit, commit, 0);
            return;
        }
        try {
            run(() -> fetchTrees(commit));
        } catch (HostRefusal e) {
            throw e.isAboutMissingObject() ? missing(branch, commit).causedBy(e) : e;
        }
    }

    private void fetchTrees(ObjectId commit) {
        fetchUnless(() -> store.hasTrees(commit), () -> {
            fetch(new FetchRequest(List.of(commit), 1, FetchRequest.NO_BLOBS, store.base()));
            // Git sends nothing for a commit in the base's history, which only a request without a base then brings.
            if (!store.hasTrees(commit)) {
                fetch(new FetchRequest(List.of(commit), 1, FetchRequest.NO_BLOBS, Optional.empty()));
            }
            store.setBase(commit);
        });
    }

    /** @param folder a tree whose small files come with the same request, since they are likely to be read next */
    void requireBlobs(Collection<ObjectId> blobs, Optional<ObjectId> folder) {
        List<ObjectId> all = List.copyOf(blobs);
        for (int from = 0; from < all.size(); from += BLOBS_PER_REQUEST) {
            List<ObjectId> batch = all.subList(from, Math.min(all.size(), from + BLOBS_PER_REQUEST));
            List<ObjectId> wants = Stream.concat(batch.stream(), folder.stream().limit(from == 0 ? 1 : 0))
                    .toList();
            run(() -> fetchUnless(
                    () -> batch.stream().allMatch(store::has),
                    () -> fetch(new FetchRequest(
                            wants, 0, wants.equals(batch) ? FetchRequest.NO_BLOBS : SMALL_BLOBS, Optional.empty()))));
        }
    }

    /** Fetches ever more history until it has the commit, which is at most {@code distance} commits behind {@code head}. */
    void requireCommit(String branch, ObjectId head, ObjectId commit, int distance) {
        for (int depth = Math.max(SEARCH_DEPTHS.get(0), distance * 8); !store.has(commit); depth *= 8) {
            if (depth > MAX_DEPTH) {
                throw missing(branch, commit);
            }
            fetchHistory(branch, head, depth, () -> store.has(commit));
        }
    }

    /** Commits alone, on a host that can filter. */
    void fetchHistory(String branch, ObjectId head, int depth, BooleanSupplier present) {
        run(() -> fetchUnless(present, () -> {
            if (host.canFetchById()) {
                fetch(history(head, depth));
            } else {
                racingWithPushes(() -> fetch(history(requireRef(branch).id(), depth)));
            }
        }));
    }

    /** Without a filter every commit comes with its files, and a base keeps that to the ones that differ. */
    private FetchRequest history(ObjectId head, int depth) {
        return new FetchRequest(
                List.of(head), depth, FetchRequest.NO_TREES, host.canFilter() ? Optional.empty() : store.base());
    }

    private void fetchUnless(BooleanSupplier present, Runnable fetch) {
        if (!present.getAsBoolean()) {
            store.fetches().call(retry.deadline(), () -> {
                if (!present.getAsBoolean()) {
                    fetch.run();
                }
                return true;
            });
        }
    }

    private void fetch(FetchRequest request) {
        boolean basic = request.filter().equals(FetchRequest.NO_BLOBS);
        if (!basic && refusedFilters.contains(request.filter())) {
            fetch(new FetchRequest(request.wants(), request.depth(), FetchRequest.NO_BLOBS, request.base()));
            return;
        }
        try {
            store.addPack(host.fetch(request));
        } catch (HostRefusal e) {
            // A host does not advertise which kinds of filter it allows, but one that filters at all has blob:none.
            if (basic || e.isAboutMissingObject()) {
                throw e;
            }
            refusedFilters.add(request.filter());
            fetch(request);
        }
    }

    /** A host may refuse a commit that was a branch's head a moment ago. */
    private static void racingWithPushes(Runnable fetch) {
        try {
            fetch.run();
        } catch (HostRefusal e) {
            throw e.isAboutMissingObject() ? new TransientFailure(e) : e;
        }
    }

    private Failure missing(String branch, ObjectId commit) {
        return new Failure(
                host.url() + " does not have the commit " + commit.name() + ".",
                "Check that nobody has rewritten the history of " + branch + " with a forced push.");
    }

    private void run(Runnable attempt) {
        retrying(() -> {
            attempt.run();
            return true;
        });
    }

    private <T> T retrying(Supplier<T> attempt) {
        return retry.briefly(attempt, host::hasAnswered);
    }
}
