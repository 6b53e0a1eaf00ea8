package io.jenkins.plugins.gitopsapply.host;

import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * A pull request as the host reports it. Commits are full hashes, and branches have no {@code refs/heads/}.
 *
 * @param head may lag a few seconds behind a push; abbreviated for a fork's request on Bitbucket Cloud
 * @param headRef a ref of this repository from which the head can be fetched while the request is open; empty for a
 *     fork's request on Bitbucket Cloud, which has none
 * @param mergeCommit the commit that the merge put on the target branch; empty unless merged, and where the host does
 *     not name one
 * @param fromFork also true where the source repository is gone
 * @param author the name of an account, for messages
 * @param url of its web page
 */
@Restricted(NoExternalUse.class)
public record PullRequest(
        long number,
        RequestState state,
        String title,
        String description,
        String sourceBranch,
        String targetBranch,
        String head,
        String headRef,
        String mergeCommit,
        boolean fromFork,
        String author,
        String url,
        MergeReadiness readiness) {
    public enum RequestState {
        OPEN,
        MERGED,
        /** Without a merge. */
        CLOSED
    }

    /** Of an open request. Only a merge is sure to find everything that prevents it. */
    public enum MergeReadiness {
        READY,
        NOT_YET,
        /** Gitea's API gives one answer for a conflict, a draft, and a check that is running or has failed. */
        POSSIBLE_CONFLICT,
        CONFLICT
    }

    public boolean isOpen() {
        return state == RequestState.OPEN;
    }

    public boolean isMerged() {
        return state == RequestState.MERGED;
    }
}
