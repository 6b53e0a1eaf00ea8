package io.jenkins.plugins.gitopsapply.git;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.git.transport.RemoteRepository;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.eclipse.jgit.lib.ObjectId;

/** The attempts to push one change to a branch. Each attempt but the first begins by reading the branch again. */
final class BranchUpdate {
    private static final int MAX_LOCKED_PUSHES = 4;

    private final RemoteRepository host;
    private final Snapshot planned;
    private final Function<Snapshot, CommitContent> change;
    private final CommitAuthor author;
    private final String protectedRemedy;
    private final List<SentCommit> unanswered = new ArrayList<>();
    private int attempts;
    private int lockedPushes;

    BranchUpdate(
            RemoteRepository host,
            Snapshot planned,
            Function<Snapshot, CommitContent> change,
            CommitAuthor author,
            String protectedRemedy) {
        this.protectedRemedy = protectedRemedy;
        this.host = host;
        this.planned = planned;
        this.change = change;
        this.author = author;
    }

    PushResult attempt() {
        Snapshot head = attempts++ == 0 ? planned : fetch(1);
        return unanswered.stream()
                .filter(sent -> hasArrived(sent, head))
                .findFirst()
                .map(sent -> new PushResult(
                        head.revision().orElseThrow(), Optional.of(sent.id().name())))
                .orElseGet(() -> pushOn(head));
    }

    private PushResult pushOn(Snapshot head) {
        CommitContent content = change.apply(head);
        if (content.isIn(head)) {
            ObjectId existing = head.commit().orElseThrow();
            if (!head.branchExists()) {
                host.push(head, existing).ifPresent(messages -> reject(head, messages));
            }
            return new PushResult(existing.name(), Optional.empty());
        }
        var sent = new SentCommit(head.commit(content, author), head.commit());
        // It stays in this list if the push ends without an answer, since the host may have accepted it.
        unanswered.add(sent);
        Optional<List<String>> rejected = host.push(head, sent.id());
        unanswered.remove(sent);
        rejected.ifPresent(messages -> reject(head, messages));
        return new PushResult(sent.id().name(), Optional.of(sent.id().name()));
    }

    /** Searches back from the head until it finds the commit, or its parent without it. */
    private boolean hasArrived(SentCommit sent, Snapshot head) {
        Snapshot history = head;
        for (int depth : BranchHistory.SEARCH_DEPTHS) {
            if (history.hasCommit(sent.id())
                    || sent.parent().filter(history::hasCommit).isPresent()) {
                break;
            }
            history = fetch(depth);
        }
        return history.branchExists() && history.hasCommit(sent.id());
    }

    /** A branch that existed for the plan is never created again. */
    private Snapshot fetch(int depth) {
        return planned.branchExists()
                ? host.fetch(planned.branch(), depth)
                : host.fetchOrStart(planned.branch(), planned.source().orElse(planned.branch()), depth);
    }

    /** Hosts describe a lost race in many ways, so this checks whether the branch has moved. */
    private void reject(Snapshot base, List<String> messages) {
        var rejection = new PushRejection(messages);
        Snapshot now = fetch(1);
        boolean moved =
                now.branchExists() && (!base.branchExists() || !now.revision().equals(base.revision()));
        // The other writer may still hold the lock.
        if (moved || (rejection.isLocked() && ++lockedPushes < MAX_LOCKED_PUSHES)) {
            throw new TransientFailure(
                    "Someone else pushed to " + base.branch() + " first.",
                    "Raise " + argument("timeout")
                            + ", or run fewer builds that push to this branch at the same time.");
        }
        throw rejection.explain(host.url(), base.branch(), protectedRemedy);
    }

    private record SentCommit(ObjectId id, Optional<ObjectId> parent) {}
}
