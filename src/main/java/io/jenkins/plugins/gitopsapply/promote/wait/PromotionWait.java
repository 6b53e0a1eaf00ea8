package io.jenkins.plugins.gitopsapply.promote.wait;

import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.util.function.UnaryOperator;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Waits until one target runs a revision that has a {@link PromotedChange}, and is healthy. */
@Restricted(NoExternalUse.class)
public interface PromotionWait extends WaitCondition {
    /** The wait of the same target for the commit that reverts this one's. It stops a sync of the reverted commit. */
    PromotionWait forRevert(PromotedChange revert);

    /** This wait, before its first poll, with its change in another commit: the one that a merge has made. */
    PromotionWait withChange(UnaryOperator<PromotedChange> moved);

    /** The failure of a target whose values a later commit has changed. */
    static Progress superseded(Subject target, String replacement, String commit) {
        return Progress.superseded(target, replacement, "Run a new build if this change is still wanted.", commit);
    }
}
