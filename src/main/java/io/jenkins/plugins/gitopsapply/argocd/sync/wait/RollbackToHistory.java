package io.jenkins.plugins.gitopsapply.argocd.sync.wait;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.HistoryEntry;
import io.jenkins.plugins.gitopsapply.argocd.sync.RollbackRecord;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.wait.OnFailure;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import io.jenkins.plugins.gitopsapply.run.wait.Recovery;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Recovers from a failed deploy with a {@link RollbackWait} for an entry of the application's history.
 *
 * @param release the number of the history entry to go back to; the entry itself may hold secrets
 */
@JsonTypeName("rollback-to-history")
@Restricted(NoExternalUse.class)
public record RollbackToHistory(long release) implements Recovery {
    private static final long NO_RELEASE = -1;

    private static final String NO_HISTORY = "Argo CD keeps no earlier release of it.";

    public static WaitCondition onFailureOf(DeployWait deploy, Optional<HistoryEntry> fallback) {
        return new OnFailure(
                deploy, new RollbackToHistory(fallback.map(HistoryEntry::id).orElse(NO_RELEASE)));
    }

    /** What a failed deploy of this application would go back to. */
    public static Optional<HistoryEntry> fallback(
            JsonNode live, JsonNode desired, List<String> revisions, Set<String> secretPaths) {
        // With a shorter history, this run's sync would push the earlier one out.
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
    public Optional<String> obstacle() {
        return release == NO_RELEASE ? Optional.of(NO_HISTORY) : Optional.empty();
    }

    @Override
    public PollResult start(WaitCondition failed, Progress failure, PollContext context) {
        var deploy = (DeployWait) failed;
        ArgoCdClient client = context.client(ArgoCdClient.class);
        ApplicationState state = deploy.read(client);
        Optional<HistoryEntry> earlier = HistoryEntry.numbered(release, state.application());
        if (earlier.isEmpty()) {
            return new PollResult(failed, Recovery.declined(failure, "its history no longer has the earlier release."));
        }
        if (earlier.get().is(state.sources(), deploy.revisions())) {
            return new PollResult(
                    failed, Recovery.declined(failure, "this source and commit were deployed before this run."));
        }
        Optional<String> later = new LaterDeploy(deploy, release, client).in(state, false);
        if (later.isPresent()) {
            return new PollResult(failed, Recovery.declined(failure, later.get()));
        }
        var rollback = new RollbackWait(
                deploy,
                failure.map(context.run().secrets()::mask),
                release,
                deploy.undoing(earlier.get(), state.application()));
        return new PollResult(rollback, rollback.starting(earlier.get()));
    }
}
