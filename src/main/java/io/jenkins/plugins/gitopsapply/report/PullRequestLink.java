package io.jenkins.plugins.gitopsapply.report;

import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The pull request through which a promotion goes.
 *
 * @param head the commit that the run has proposed. A squash or a rebase puts another one on the branch.
 */
@Restricted(NoExternalUse.class)
public record PullRequestLink(
        long number, String url, String head, @Nullable String headUrl, boolean merged) {
    private static final String KIND = "Pull request";

    /** A request's name in a report's waits. Once it is merged, the revision there is the commit of the merge. */
    public static Subject subject(long number) {
        return new Subject(KIND, "#" + number, null);
    }

    /** A run waits for one request under that name. The request of a revert is among the details of the failed target. */
    static boolean tellsOfMerge(Progress wait) {
        return wait.subject().kind().equals(KIND) && wait.state() == Progress.State.READY;
    }

    /** What follows its link in a report. */
    String stateNote() {
        return merged ? "" : " (not merged)";
    }

    PullRequestLink afterMerge() {
        return new PullRequestLink(number, url, head, headUrl, true);
    }

    /** The page of another commit of the same repository. */
    @Nullable
    String pageOf(String commit) {
        return headUrl == null ? null : headUrl.replace(head, commit);
    }

    PullRequestLink masked(Secrets secrets) {
        return new PullRequestLink(
                number, secrets.maskName(url), head, headUrl == null ? null : secrets.maskName(headUrl), merged);
    }
}
