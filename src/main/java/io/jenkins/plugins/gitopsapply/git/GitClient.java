package io.jenkins.plugins.gitopsapply.git;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.transport.RemoteRepository;
import io.jenkins.plugins.gitopsapply.net.Retry;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.Repository;

/** Reads a branch and adds commits to it, getting past passing faults and other writers. It never forces a push. */
public final class GitClient {
    private static final Pattern LOCKED = Pattern.compile("(cannot|failed to) (lock|update) ref|failed to lock");
    private static final int MOST_LOCKED_PUSHES = 4;

    private final RemoteRepository host;
    private final Retry retry;

    public GitClient(GitRemote remote, Retry retry) {
        this.host = new RemoteRepository(remote, retry.deadline());
        this.retry = retry;
    }

    public static void checkBranch(String option, String name) {
        if (!Repository.isValidRefName(Constants.R_HEADS + name)
                || name.startsWith("refs/")
                || name.equals(Constants.HEAD)) {
            throw new Failure(
                    option + " \"" + name + "\" is not a branch name.", "Write it as in: main, or fleet/prod.");
        }
    }

    /**
     * The head of a branch.
     *
     * @param start where a missing branch would start; if that is missing too, the default branch
     */
    public Snapshot fetch(String branch, String start) {
        return retry.briefly(() -> host.fetch(branch, start, 1), host::hasAnswered);
    }

    /** Makes the branch hold the edit, with one commit or none, and returns the revision that does. */
    public String publish(Snapshot planned, CommitContent edit, CommitAuthor author) {
        var first = new AtomicBoolean(true);
        var locked = new AtomicInteger();
        return retry.call(() -> {
            Snapshot base = first.getAndSet(false) ? planned : refetch(planned);
            edit.conflict(planned, base).ifPresent(path -> {
                throw new Failure(
                        "Someone changed " + path + " on " + base.branch() + " after the plan was made.",
                        "Nothing was pushed. Run again to plan with that change.");
            });
            ObjectId commit = commit(base, edit, author);
            if (!base.branchExists() || !edit.isIn(base)) {
                host.push(base, commit).ifPresent(words -> {
                    throw rejection(base, words, locked);
                });
            }
            return commit.name();
        });
    }

    private Snapshot refetch(Snapshot old) {
        return host.fetch(old.branch(), old.source().orElse(old.branch()), 1);
    }

    private static ObjectId commit(Snapshot base, CommitContent edit, CommitAuthor author) {
        try {
            return edit.isIn(base) ? base.commit().orElseThrow() : base.commit(edit, author);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Hosts word a lost race in many ways, so the test is whether the branch has moved. */
    private Failure rejection(Snapshot base, List<String> words, AtomicInteger locked) {
        Snapshot now = refetch(base);
        boolean moved =
                now.branchExists() && (!base.branchExists() || !now.revision().equals(base.revision()));
        // The winner may still hold the lock.
        if (moved || (LOCKED.matcher(words.toString()).find() && locked.incrementAndGet() < MOST_LOCKED_PUSHES)) {
            return new TransientFailure(
                    "Someone else pushed to " + base.branch() + " first.", "Raise the timeout, or push less at once.");
        }
        return new Failure(
                host.url() + " rejected the push to " + base.branch() + ":",
                words,
                "If the branch is protected, set reviewBranch to push the change there instead.");
    }
}
