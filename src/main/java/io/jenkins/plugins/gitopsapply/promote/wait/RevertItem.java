package io.jenkins.plugins.gitopsapply.promote.wait;

import io.jenkins.plugins.gitopsapply.git.BranchHistory;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.promote.edit.SourceFiles;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * What it takes to revert the promotion of one target.
 *
 * @param identity see {@link SourceFiles#identity}
 * @param parent the commit before the promotion's, which has the earlier values
 * @param live null where the target has no cluster
 */
@Restricted(NoExternalUse.class)
public record RevertItem(
        Subject target,
        String identity,
        PromotedChange change,
        String parent,
        List<String> previousImages,
        @Nullable PromotionWait live) {
    /** The same for another commit with these values. If someone had changed them before it, the earlier images are not known. */
    RevertItem movedTo(PromotedChange merged, String before, BranchHistory history) {
        boolean same = ProposedChange.checksum(change.values(), history.at(parent))
                .equals(ProposedChange.checksum(change.values(), history.at(before)));
        return new RevertItem(target, identity, merged, before, same ? previousImages : List.of(), live);
    }
}
