package io.jenkins.plugins.gitopsapply.argocd.sync.wait;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.HistoryEntry;
import io.jenkins.plugins.gitopsapply.argocd.sync.RollbackRecord;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Durations;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A deploy that turns into a {@link RollbackWait} if it fails. It is given up while a third of the timeout is left, so that
 * one deadline covers both.
 *
 * @param release the number of the history entry to go back to; the entry itself may hold secrets
 */
public record DeployWithRollback(DeployWait deploy, long release) implements Watch {
    private static final int RESERVED_PART = 3;

    private static final long NO_RELEASE = -1;

    private static final String NO_HISTORY = "Argo CD keeps no earlier release of it.";

    public static DeployWithRollback of(DeployWait deploy, Optional<HistoryEntry> fallback) {
        return new DeployWithRollback(deploy, fallback.map(HistoryEntry::id).orElse(NO_RELEASE));
    }

    /** What a failed deploy of this application would go back to. */
    public static Optional<HistoryEntry> fallback(
            JsonNode live, JsonNode desired, List<String> revisions, Set<String> secretPaths) {
        // With a shorter history, our own sync would push the earlier one out.
        boolean kept = desired.at("/spec/revisionHistoryLimit").asLong(2) >= 2;
        return beforeAutoSync(live, desired, revisions, secretPaths)
                .or(() -> HistoryEntry.history(live).stream().findFirst())
                .filter(release -> kept);
    }

    /**
     * The release before the newest, where auto-sync has got ahead of this run with its commits and they have not become
     * healthy. An earlier plan named that one, and its refresh may be what set auto-sync off.
     */
    private static Optional<HistoryEntry> beforeAutoSync(
            JsonNode live, JsonNode desired, List<String> revisions, Set<String> secretPaths) {
        var state = new ApplicationState(live);
        List<HistoryEntry> history = HistoryEntry.history(live);
        if (history.isEmpty()
                || !state.automated()
                || (state.current() && state.synced() && state.health().equals("Healthy"))) {
            return Optional.empty();
        }
        HistoryEntry newest = history.get(0);
        boolean ahead = newest.revisions().equals(revisions)
                && history.stream().takeWhile(newest::is).anyMatch(HistoryEntry::automated);
        boolean isThisDeploy = newest.is(new ApplicationState(desired).sources(), revisions);
        return history.stream()
                .dropWhile(newest::is)
                .findFirst()
                .filter(earlier ->
                        ahead && (isThisDeploy || !earlier.revisions().equals(revisions)))
                .filter(earlier -> RollbackRecord.on(live)
                        .filter(record ->
                                record.hasAbandoned(earlier.restoredIn(live), earlier.revisions(), secretPaths))
                        .isEmpty());
    }

    /** A plan's note on that. */
    public static String describe(Optional<HistoryEntry> fallback) {
        return fallback.map(release -> "If it fails, it is rolled back to " + release + ".")
                .orElse("If it fails, it cannot be rolled back: " + NO_HISTORY);
    }

    @Override
    public Seen look(ArgoCdClient client) {
        if (release == NO_RELEASE) {
            return judge(new DeployPoll(deploy, client).take(), client);
        }
        RunContext context = client.context();
        Duration reserve = context.options().timeout().dividedBy(RESERVED_PART);
        Duration left = context.deadline().remaining().minus(reserve);
        if (left.isNegative()) {
            return giveUp(client, context.options().timeout().minus(reserve));
        }
        try {
            return judge(new DeployPoll(deploy, client.within(left)).take(), client);
        } catch (Deadline.TimedOut e) {
            return giveUp(client, context.options().timeout().minus(reserve));
        }
    }

    private Seen judge(DeployPoll.Taken taken, ArgoCdClient client) {
        var next = new DeployWithRollback(taken.deploy(), release);
        Progress progress = taken.progress();
        if (progress.state() != Progress.State.FAILED) {
            return new Seen(next, progress);
        }
        if (release == NO_RELEASE || SyncEvaluator.isSuperseded(progress)) {
            return next.without(
                    progress, release == NO_RELEASE ? NO_HISTORY : "that would undo someone else's change.");
        }
        return next.rollBack(progress, deploy.read(client), client);
    }

    private Seen without(Progress failure, String reason) {
        return new Seen(this, failure.withDetail("It was not rolled back: " + reason));
    }

    /** It asks for no refresh, since a controller that does not answer may be what the time went on. */
    private Seen giveUp(ArgoCdClient client, Duration allowed) {
        // A read that hangs must not use up the time of the other applications' rollbacks.
        ApplicationState state = deploy.read(
                client.within(client.context().deadline().remaining().dividedBy(RESERVED_PART)));
        deploy.goal().spec().learnSecrets(state.application(), client.context().secrets());
        var verdict = new SyncEvaluator(deploy);
        Progress last = deploy.phase() == DeployWait.Phase.FOLLOW
                ? verdict.of(state)
                : verdict.superseded(state).orElseGet(() -> verdict.unstarted(state));
        if (last.state() == Progress.State.WAITING) {
            last = verdict.failed(
                    "was not ready after " + Durations.format(allowed) + ": it " + last.summary(),
                    last.details(),
                    last.remedy());
        }
        return judge(new DeployPoll.Taken(deploy, last), client);
    }

    private Seen rollBack(Progress failure, ApplicationState state, ArgoCdClient client) {
        Optional<HistoryEntry> earlier = HistoryEntry.numbered(release, state.application());
        if (earlier.isEmpty()) {
            return without(failure, "its history no longer holds the earlier release.");
        }
        if (earlier.get().is(state.sources(), deploy.revisions())) {
            return without(failure, "this source and commit were deployed before this run.");
        }
        var rollback = new RollbackWait(
                deploy,
                failure.map(client.context().secrets()::mask),
                release,
                deploy.undoing(earlier.get(), state.application()));
        return new Seen(rollback, rollback.starting(earlier.get()));
    }

    @Override
    public List<String> abandon(ArgoCdClient client) {
        return deploy.abandon(client);
    }

    @Override
    public boolean mustBeSeenThrough() {
        return release != NO_RELEASE;
    }

    @Override
    public Subject subject() {
        return deploy.subject();
    }

    @Override
    public Progress unread(Explanation why, boolean lasting) {
        Progress progress = deploy.unread(why, lasting);
        return lasting ? without(progress, "its state is not known.").progress() : progress;
    }

    @Override
    public Optional<String> undone() {
        return Optional.of(
                subject() + " was not rolled back: " + (release == NO_RELEASE ? NO_HISTORY : "the run ended first."));
    }
}
