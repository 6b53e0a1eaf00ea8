package io.jenkins.plugins.gitopsapply.host;

import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * How an attempt to merge ended.
 *
 * @param reason a sentence, with the host's words where it gave any; empty for a merge
 * @param request as it was read last
 */
@Restricted(NoExternalUse.class)
public record MergeResult(MergeOutcome outcome, String reason, PullRequest request) {
    public enum MergeOutcome {
        /** With the expected head, by this call or before it. */
        MERGED,
        /** Approvals or checks are missing, there is a conflict, or the host is still merging. */
        NOT_YET,
        /** The request has another head, and may have been merged with that. */
        HEAD_MOVED,
        /** Trying again will not help: the request is closed, or this account may not merge it. */
        REFUSED
    }
}
