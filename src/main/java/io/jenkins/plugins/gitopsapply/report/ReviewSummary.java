package io.jenkins.plugins.gitopsapply.report;

import java.util.List;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * What a review has found, beside the changes. Applications are named as in those.
 *
 * @param base the branch that the head would be merged into
 * @param mergeBase the commit that the head is compared with
 * @param untouched how many applications read that branch, and render as before
 * @param failed those that Argo CD cannot render at the head
 * @param notEvaluated those that may change in a way that is not shown
 * @param notComparable those with Secrets, whose values Argo CD hides
 */
@Restricted(NoExternalUse.class)
public record ReviewSummary(
        String base,
        String mergeBase,
        String head,
        int untouched,
        List<String> failed,
        List<String> notEvaluated,
        List<String> notComparable) {
    public ReviewSummary {
        failed = List.copyOf(failed);
        notEvaluated = List.copyOf(notEvaluated);
        notComparable = List.copyOf(notComparable);
    }
}
