package io.jenkins.plugins.gitopsapply.promote;

import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.promote.wait.ApprovalCheck;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The {@link ApprovalCheck} of a promotion's targets, which are found only if a file has changed. */
record ManualSyncs(Supplier<List<PromotionTarget>> targets) implements ApprovalCheck {
    @Override
    public Optional<String> unapproved(Snapshot head, List<String> files) {
        return (files.isEmpty() ? Stream.<PromotionTarget>empty() : targets.get().stream())
                .filter(PromotionTarget::isSyncedByHand)
                .flatMap(target -> files.stream()
                        .filter(file -> target.files().reads(head, file))
                        .map(file -> "Someone changed " + file + " after the plan was made, and the sync of "
                                + target.subject() + " would deploy that too."))
                .findFirst();
    }
}
