package io.jenkins.plugins.gitopsapply.promote.argocd;

import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.promote.edit.SourceFiles;
import io.jenkins.plugins.gitopsapply.promote.repository.BuildIdentity;
import io.jenkins.plugins.gitopsapply.promote.repository.ConfigBranches;
import io.jenkins.plugins.gitopsapply.promote.repository.PastPromotion;
import io.jenkins.plugins.gitopsapply.promote.wait.PromotedChange;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import org.jspecify.annotations.Nullable;

/**
 * What the plan of a run that makes no commit showed of an application's sync.
 *
 * @param head the branch's last commit, with which the plan compared the application
 * @param shown whether the plan had a sync
 * @param before the application's history before the plan
 * @param identity see {@link SourceFiles#identity}
 * @param approvedBuild the build, if it runs under an approved digest
 */
record PlannedSync(
        String head,
        boolean shown,
        HistoryMark before,
        String identity,
        @Nullable BuildIdentity approvedBuild) {

    /** Whether the plan had a sync, and none has succeeded since the run began. An earlier one says nothing of what is live now. */
    boolean isDue(ApplicationState state) {
        return shown && !before.isPassedIn(state.application());
    }

    /** A build that has pushed the change itself keeps its approval after a restart, and that covers no later commit. */
    boolean coversHead(PromotedChange change, PollContext context) {
        return approvedBuild == null
                || PastPromotion.of(
                                identity,
                                context.client(ConfigBranches.class)
                                        .open(change.branch())
                                        .history())
                        .filter(past -> past.touches(change.values()))
                        .findFirst()
                        .filter(past -> past.isBy(approvedBuild, context.run().secrets()))
                        .isEmpty();
    }
}
