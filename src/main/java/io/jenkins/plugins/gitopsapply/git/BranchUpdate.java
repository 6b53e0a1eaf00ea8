package io.jenkins.plugins.gitopsapply.git;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.github.benmanes.caffeine.cache.Caffeine;
import io.jenkins.plugins.gitopsapply.git.objects.NewObjects;
import io.jenkins.plugins.gitopsapply.git.objects.RequestQueue;
import io.jenkins.plugins.gitopsapply.git.transport.ReceivePack;
import io.jenkins.plugins.gitopsapply.git.transport.RemoteRef;
import io.jenkins.plugins.gitopsapply.git.transport.RemoteRepository;
import io.jenkins.plugins.gitopsapply.net.Retry;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;

/** The attempts to push one change to a branch. Each attempt but the first begins by reading the branch again. */
final class BranchUpdate {
    private static final int MAX_LOCKED_PUSHES = 4;

    /** Pushes to one branch wait for each other whatever their credentials, since a queue passes nothing on. */
    private static final Map<String, RequestQueue> QUEUES = Caffeine.newBuilder()
            .weakValues()
            .executor(Runnable::run)
            .<String, RequestQueue>build()
            .asMap();

    private final RemoteRepository host;
    private final ObjectFetcher fetcher;
    private final Snapshot planned;
    private final Function<Snapshot, CommitContent> change;
    private final CommitAuthor author;
    private final String protectedRemedy;
    private final List<SentCommit> unanswered = new ArrayList<>();
    private int attempts;
    private int lockedPushes;

    BranchUpdate(
            RemoteRepository host,
            ObjectFetcher fetcher,
            Snapshot planned,
            Function<Snapshot, CommitContent> change,
            CommitAuthor author,
            String protectedRemedy) {
        this.host = host;
        this.fetcher = fetcher;
        this.planned = planned;
        this.change = change;
        this.author = author;
        this.protectedRemedy = protectedRemedy;
    }

    PushResult run(Retry retry) {
        CommitContent content = change.apply(planned);
        if (planned.branchExists() && content.isIn(planned)) {
            return unchanged(planned);
        }
        RequestQueue queue =
                QUEUES.computeIfAbsent(host.url().repository() + " " + planned.branch(), key -> new RequestQueue());
        return retry.call(
                () -> queue.call(retry.deadline(), () -> attempts++ == 0 ? pushOn(planned, content) : retry()));
    }

    private PushResult retry() {
        Snapshot head = fetch();
        return arrived(head).orElseGet(() -> pushOn(head, change.apply(head)));
    }

    /** A commit whose push got no answer may have arrived, even after the branch was last read. */
    private Optional<PushResult> arrived(Snapshot head) {
        var history = new BranchHistory(fetcher, head.branch());
        return branchHead(head)
                .flatMap(id -> unanswered.stream()
                        .filter(sent -> history.contains(id, sent.id(), sent.parent()))
                        .findFirst()
                        .map(sent ->
                                new PushResult(id.name(), Optional.of(sent.id().name()))));
    }

    private PushResult pushOn(Snapshot expected, CommitContent prepared) {
        if (expected.branchExists() && prepared.isIn(expected)) {
            return unchanged(expected);
        }
        try (ReceivePack push = host.openPush()) {
            Optional<ObjectId> current = push.head(expected.branch());
            if (current.equals(branchHead(expected))) {
                return send(push, expected, prepared);
            }
            // After a wait in the queue, this is the commit that the previous push has left in the store.
            Snapshot head = current.filter(fetcher.store()::hasTrees)
                    .map(id -> fetcher.at(expected.branch(), id))
                    .orElseGet(this::fetch);
            if (!current.equals(branchHead(head))) {
                throw lostRace();
            }
            return arrived(head).orElseGet(() -> send(push, head, change.apply(head)));
        }
    }

    private PushResult send(ReceivePack push, Snapshot head, CommitContent content) {
        var added = new NewObjects();
        if (content.isIn(head)) {
            if (!head.branchExists()) {
                push.update(head.branch(), head.commit().orElseThrow(), added.pack())
                        .ifPresent(messages -> reject(head, messages));
            }
            return unchanged(head);
        }
        var sent = new SentCommit(head.commit(content, author, added), head.commit());
        // It stays in this list if the push ends without an answer, since the host may have accepted it.
        unanswered.add(sent);
        Optional<List<String>> rejected = push.update(head.branch(), sent.id(), added.pack());
        unanswered.remove(sent);
        rejected.ifPresent(messages -> reject(head, messages));
        fetcher.store().setBase(sent.id());
        return new PushResult(sent.id().name(), Optional.of(sent.id().name()));
    }

    private static PushResult unchanged(Snapshot head) {
        return new PushResult(head.revision().orElseThrow(), Optional.empty());
    }

    private static Optional<ObjectId> branchHead(Snapshot snapshot) {
        return snapshot.commit().filter(id -> snapshot.branchExists());
    }

    /** A branch that existed for the plan is never created again. */
    private Snapshot fetch() {
        return planned.branchExists()
                ? fetcher.head(planned.branch())
                : fetcher.headOrStart(planned.branch(), planned.source().orElse(planned.branch()));
    }

    /** Hosts describe a lost race in many ways, so this checks whether the branch has moved. */
    private void reject(Snapshot base, List<String> messages) {
        var rejection = new PushRejection(messages);
        boolean moved = !fetcher.findRef(List.of(Constants.R_HEADS + base.branch()))
                .map(RemoteRef::id)
                .equals(branchHead(base));
        // The other writer may still hold the lock.
        if (moved || (rejection.isLocked() && ++lockedPushes < MAX_LOCKED_PUSHES)) {
            throw lostRace();
        }
        throw rejection.explain(host.url(), base.branch(), protectedRemedy);
    }

    private TransientFailure lostRace() {
        return new TransientFailure(
                "Someone else pushed to " + planned.branch() + " first.",
                "Raise " + argument("timeout") + ", or run fewer builds that push to this branch at the same time.");
    }

    private record SentCommit(ObjectId id, Optional<ObjectId> parent) {}
}
