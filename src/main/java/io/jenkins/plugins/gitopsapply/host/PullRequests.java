package io.jenkins.plugins.gitopsapply.host;

import java.util.Optional;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The pull requests of one repository. {@link HostSettings} makes an instance.
 *
 * <p>Each method is safe to repeat, also when its answer was lost. Besides a final failure it may throw a transient one,
 * which is {@link Throttled} if the host has said how long to wait.
 */
@Restricted(NoExternalUse.class)
public interface PullRequests {
    /** Makes no request. */
    HostLimits limits();

    /** The open request between two branches of this repository. A fork's request is never returned. */
    Optional<PullRequest> findOpen(String sourceBranch, String targetBranch);

    /** If these branches have an open request, it is returned unchanged. A text that is too long is cut. */
    PullRequest create(String sourceBranch, String targetBranch, String title, String description);

    /** Keeps the reviewers. A text that is too long is cut. */
    void update(long number, String title, String description);

    PullRequest read(long number);

    /**
     * Merges now, with a method that the repository allows, and only if the request's head is this commit. After
     * {@code NOT_YET} it is called again, which also finds the end of a merge that the host does in the background.
     *
     * @param squashMessage the whole message of the commit, should the method be to squash
     */
    MergeResult merge(long number, String expectedHead, String squashMessage);

    /** @return the request as it is afterwards, which is merged if someone was faster */
    PullRequest close(long number);

    /**
     * Posts a comment, or edits the one that this account has posted with the same key. A text that is too long is cut.
     *
     * @param key any text; readers do not see it
     */
    void comment(long number, String key, String markdown);

    /** Replaces the commit's status of the same name. */
    void setStatus(String commit, CommitStatus status);
}
