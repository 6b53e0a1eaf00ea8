package io.jenkins.plugins.gitopsapply.promote.wait;

import io.jenkins.plugins.gitopsapply.git.BranchHistory;
import io.jenkins.plugins.gitopsapply.run.wait.AllOf;
import io.jenkins.plugins.gitopsapply.run.wait.OnFailure;
import io.jenkins.plugins.gitopsapply.run.wait.Sequence;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * What follows once a promotion is on its branch.
 *
 * @param checks whether the step has a block
 * @param revert null unless a failure is to be reverted
 */
@Restricted(NoExternalUse.class)
public record PromotionWaits(
        List<PromotionWait> live, boolean checks, @Nullable GitRevert revert) {
    public static final PromotionWaits NONE = new PromotionWaits(List.of(), false, null);

    /** Empty where there is nothing to wait for. */
    public Optional<WaitCondition> condition() {
        Optional<WaitCondition> deployed = AllOf.of(live);
        Optional<WaitCondition> checked = !checks
                ? deployed
                : Optional.of(deployed.<WaitCondition>map(first -> new Sequence(first, new ChecksWait()))
                        .orElseGet(ChecksWait::new));
        return revert == null ? checked : checked.map(attempt -> new OnFailure(attempt, revert));
    }

    /** The same for the commit that a merge has made in place of the proposed one. */
    PromotionWaits mergedAs(String merged, ProposedChange proposed, BranchHistory history) {
        String commit = proposed.request().proposal().commit();
        UnaryOperator<PromotedChange> moved =
                change -> change.commit().equals(commit) ? change.movedTo(merged) : change;
        List<PromotionWait> waits =
                live.stream().map(wait -> wait.withChange(moved)).toList();
        if (revert == null) {
            return new PromotionWaits(waits, checks, null);
        }
        String parent = proposed.commitBefore(merged, history);
        List<RevertItem> items = revert.items().stream()
                .map(item -> item.change().commit().equals(commit)
                        ? item.movedTo(moved.apply(item.change()), parent, history)
                        : item)
                .toList();
        return new PromotionWaits(waits, checks, new GitRevert(items, revert.build(), revert.pullRequest()));
    }
}
