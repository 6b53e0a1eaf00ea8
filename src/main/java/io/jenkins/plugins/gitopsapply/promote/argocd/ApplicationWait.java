package io.jenkins.plugins.gitopsapply.promote.argocd;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.promote.wait.PinnedImages;
import io.jenkins.plugins.gitopsapply.promote.wait.PromotedChange;
import io.jenkins.plugins.gitopsapply.promote.wait.PromotionWait;
import io.jenkins.plugins.gitopsapply.promote.wait.Soak;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Waits until an Application runs a revision that has the promoted change. Without an automated sync, it syncs that commit.
 *
 * @param run marks this run's sync, so that it is recognised even if the answer to starting it was lost
 * @param reverts whether the commit is a revert, for which a sync of an earlier commit is terminated
 * @param planned null where the run has made the commit
 * @param accepted the revisions that Git has shown to have the change
 * @param syncIsDue false once the application is known to have an automated sync, or this run's
 * @param mark where its history stood at the plan, or when the change was last seen live or being synced
 * @param refreshedMillis when a refresh was last asked for, in epoch milliseconds; 0 until it has fetched the commit
 */
@JsonTypeName("promoted-application")
record ApplicationWait(
        ApplicationId id,
        String page,
        FollowedSource source,
        PromotedChange change,
        boolean prune,
        boolean reverts,
        @Nullable PlannedSync planned,
        PinnedImages pinned,
        String run,
        Set<String> accepted,
        long refreshedMillis,
        boolean syncIsDue,
        HistoryMark mark,
        Soak soak)
        implements PromotionWait {
    ApplicationWait {
        // A stored wait may lack these keys.
        pinned = requireNonNullElse(pinned, PinnedImages.NONE);
        mark = requireNonNullElse(mark, HistoryMark.START);
    }

    static ApplicationWait start(
            ApplicationId id,
            String page,
            FollowedSource source,
            PromotedChange change,
            boolean prune,
            boolean reverts,
            @Nullable PlannedSync planned,
            PinnedImages pinned,
            HistoryMark mark,
            Soak soak) {
        return new ApplicationWait(
                id,
                page,
                source,
                change,
                prune,
                reverts,
                planned,
                pinned,
                UUID.randomUUID().toString(),
                Set.of(),
                0,
                true,
                mark,
                soak);
    }

    ApplicationWait with(Set<String> revisions, long refreshed, boolean maySync, HistoryMark seen, Soak next) {
        return new ApplicationWait(
                id,
                page,
                source,
                change,
                prune,
                reverts,
                planned,
                pinned,
                run,
                new TreeSet<>(revisions),
                refreshed,
                maySync,
                seen,
                next);
    }

    /** Its failure where someone else has decided what the application runs. */
    Progress displaced(String how) {
        return Progress.superseded(
                id.subject(), how, "Run again if this change is still wanted. See " + page, change.commit());
    }

    @Override
    public PromotionWait forRevert(PromotedChange revert) {
        return start(
                id,
                page,
                source,
                revert,
                prune,
                true,
                null,
                PinnedImages.NONE,
                new HistoryMark(mark.entry(), false),
                Soak.NONE);
    }

    @Override
    public PromotionWait withChange(UnaryOperator<PromotedChange> moved) {
        return start(id, page, source, moved.apply(change), prune, reverts, planned, pinned, mark, soak);
    }

    @Override
    public List<Subject> subjects() {
        return List.of(id.subject());
    }

    @Override
    public PollResult poll(PollContext context) {
        return new ApplicationPoll(this, context, true).run();
    }

    @Override
    public PollResult pollLast(PollContext context) {
        return new ApplicationPoll(this, context, false).run();
    }

    /** Such a poll may start the sync. Another build's sync must not come between its check and that. */
    @Override
    public List<Subject> writes() {
        return syncIsDue ? subjects() : List.of();
    }
}
