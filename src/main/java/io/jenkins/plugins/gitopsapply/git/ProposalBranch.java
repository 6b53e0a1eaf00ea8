package io.jenkins.plugins.gitopsapply.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.objects.NewObjects;
import io.jenkins.plugins.gitopsapply.git.transport.ReceivePack;
import io.jenkins.plugins.gitopsapply.git.transport.RemoteRef;
import io.jenkins.plugins.gitopsapply.git.transport.RemoteRepository;
import io.jenkins.plugins.gitopsapply.net.Retry;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import io.jenkins.plugins.gitopsapply.plan.Digest;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.revwalk.RevCommit;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The branch of a pull request, which has one commit on top of its base. This is the only kind of branch that is ever
 * replaced, and only while nobody else has pushed to it. A trailer with a checksum of the commit tells that: it no longer
 * fits once a person has added a commit, or amended or rebased this one.
 */
@Restricted(NoExternalUse.class)
public final class ProposalBranch {
    private static final String CHECKSUM = "GitOps-Apply-Checksum: ";
    private static final Pattern ENDS_WITH_TRAILER = Pattern.compile("(?s).*\\n\\n(?:[A-Za-z-]+: [^\\n]*+\\n)++");

    private final RemoteRepository host;
    private final ObjectFetcher fetcher;
    private final Retry retry;
    private final String name;

    ProposalBranch(RemoteRepository host, ObjectFetcher fetcher, Retry retry, String name) {
        this.host = host;
        this.fetcher = fetcher;
        this.retry = retry;
        this.name = name;
    }

    public String name() {
        return name;
    }

    /** Its last commit; empty where the branch does not exist. */
    public Optional<LoggedCommit> head() {
        return fetcher.findRef(List.of(Constants.R_HEADS + name)).map(ref -> read(ref.id()));
    }

    private LoggedCommit read(ObjectId commit) {
        fetcher.requireTrees(name, commit);
        return LoggedCommit.of(fetcher.store().commit(commit));
    }

    /** Whether this commit is exactly as {@link #replace} pushed it. */
    public boolean isOwn(LoggedCommit commit) {
        int trailer = commit.message().lastIndexOf(CHECKSUM);
        RevCommit stored = fetcher.store().commit(ObjectId.fromString(commit.id()));
        return trailer >= 0
                && stored.getParentCount() == 1
                && commit.message().equals(withChecksum(commit.message().substring(0, trailer), stored));
    }

    private static String withChecksum(String message, RevCommit commit) {
        String covered = commit.getTree().name() + commit.getParent(0).name() + message;
        return message + CHECKSUM + Digest.sha256(covered.getBytes(UTF_8)).substring(0, 16) + "\n";
    }

    /** Whether this commit makes the same change, so that replacing it would only dismiss its reviews. */
    private boolean has(LoggedCommit commit, CommitContent content) {
        Snapshot files = at(commit.id());
        return content.isIn(files)
                && commit.parent()
                        .filter(parent -> content.files().keySet().containsAll(files.changedPaths(at(parent))))
                        .isPresent();
    }

    /**
     * Whether a merge would bring this commit's change and nothing else: the base has left its files alone since, and has
     * not lost its parent to a forced push.
     */
    private boolean stillFits(LoggedCommit commit, Snapshot base) {
        Snapshot parent = at(commit.parent().orElseThrow());
        ObjectId parentId = parent.commit().orElseThrow();
        return Collections.disjoint(parent.changedPaths(at(commit.id())), parent.changedPaths(base))
                && base.commit()
                        .filter(head -> new BranchHistory(fetcher, base.source().orElseThrow())
                                .contains(
                                        head, parentId, read(parentId).parent().map(ObjectId::fromString)))
                        .isPresent();
    }

    private Snapshot at(String commit) {
        return fetcher.at(name, ObjectId.fromString(commit));
    }

    /**
     * Makes the branch one commit on top of the base, unless it has that change already and that can still be merged.
     *
     * @param open whether it has an open request. Without one, its commit may be a change that was merged and reverted.
     * @param check is given each commit of {@link #isOwn its own} before that is replaced or taken over, and may throw to keep it
     * @return the branch's head
     */
    public LoggedCommit replace(
            Snapshot base, CommitContent content, CommitAuthor author, boolean open, Consumer<LoggedCommit> check) {
        return retry.call(() -> {
            try (ReceivePack push = host.openPush()) {
                Optional<ObjectId> expected = push.head(name);
                Optional<LoggedCommit> head = expected.map(this::read);
                // This also finds a push that got no answer.
                if (head.filter(commit -> isOwn(commit)
                                && has(commit, content)
                                && (commit.parent().equals(base.revision()) || (open && stillFits(commit, base))))
                        .isPresent()) {
                    check.accept(head.get());
                    return head.get();
                }
                head.ifPresent(commit -> {
                    if (!isOwn(commit)) {
                        throw pushedTo(commit);
                    }
                    check.accept(commit);
                });
                var added = new NewObjects();
                ObjectId commit = commit(base, content, author, added);
                push.update(name, commit, added.pack()).ifPresent(messages -> reject(expected, messages));
                return LoggedCommit.of(fetcher.store().commit(commit));
            }
        });
    }

    private ObjectId commit(Snapshot base, CommitContent content, CommitAuthor author, NewObjects added) {
        String text = content.message().strip() + "\n";
        RevCommit draft =
                fetcher.store().commit(base.with(content.files()).commit().orElseThrow());
        String message = withChecksum(ENDS_WITH_TRAILER.matcher(text).matches() ? text : text + "\n", draft);
        return base.commit(new CommitContent(content.files(), message), author, added);
    }

    /** The refusal to replace a commit that is not {@link #isOwn its own}. */
    public Failure pushedTo(LoggedCommit commit) {
        return new Failure(
                "The branch " + name + " was not replaced, because someone else has pushed commit "
                        + Revisions.shortened(commit.id()) + " to it.",
                "Nothing was pushed. Merge or close its pull request, and run again.");
    }

    private void reject(Optional<ObjectId> expected, List<String> messages) {
        if (!fetcher.findRef(List.of(Constants.R_HEADS + name))
                .map(RemoteRef::id)
                .equals(expected)) {
            throw new TransientFailure("Someone else pushed to " + name + " first.", "Run again.");
        }
        throw new PushRejection(messages)
                .explain(host.url(), name, "Allow this account to create that branch, and to force a push to it.");
    }
}
