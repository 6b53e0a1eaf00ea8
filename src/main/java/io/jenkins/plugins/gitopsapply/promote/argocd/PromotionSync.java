package io.jenkins.plugins.gitopsapply.promote.argocd;

import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.Hydration;
import io.jenkins.plugins.gitopsapply.argocd.sync.OperationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncParameters;
import io.jenkins.plugins.gitopsapply.argocd.sync.wait.SyncStarter;
import io.jenkins.plugins.gitopsapply.git.RevisionMatch;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.promote.repository.ConfigBranches;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import java.util.ArrayList;
import java.util.Optional;

/** Starts a promotion's sync of an application that has no automated one. */
record PromotionSync(ApplicationWait promotion, PollContext context) {
    /** @param revision the branch's commit. A hydrated application can be synced only to what was hydrated last. */
    SyncStarter.StartResult start(ApplicationState state, String revision) {
        var revisions = new ArrayList<>(state.revisions());
        if (!Hydration.isUsedBy(state.application())) {
            Optional<String> later = attemptedAfter(revision, state);
            if (later.isPresent()) {
                return new SyncStarter.NotStarted(promotion.displaced(
                        "someone has started a sync of the later commit " + Revisions.shortened(later.get())));
            }
            promotion.source().positionsIn(state.application()).forEach(position -> revisions.set(position, revision));
        }
        return new SyncStarter(
                        promotion.id(),
                        promotion.page(),
                        promotion.run(),
                        SyncParameters.PLAIN,
                        context.client(ArgoCdClient.class))
                .start(state, promotion.prune(), revisions, false);
    }

    /** A sync that failed, or was of some resources, is not in the history, but what it applied is live. */
    private Optional<String> attemptedAfter(String revision, ApplicationState state) {
        OperationState last = state.operation();
        return Optional.of(promotion.source().revisionOf(last.revisions(), state))
                .filter(attempted -> last.covers(state.sources(), last.revisions())
                        && Revisions.isCommit(attempted)
                        && context.client(ConfigBranches.class)
                                        .open(promotion.change().branch())
                                        .history()
                                        .match(attempted, revision)
                                == RevisionMatch.CONTAINS);
    }
}
