package io.jenkins.plugins.gitopsapply.argocd.sync.wait;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationRefresh;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.HistoryEntry;
import io.jenkins.plugins.gitopsapply.argocd.sync.OperationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.RenderedManifests;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds someone else's deploy that the rollback of a failed one would undo or hold back. Each reason is the end of a
 * sentence.
 *
 * @param release the number of the history entry that the rollback goes to
 */
record LaterDeploy(DeployWait failed, long release, ArgoCdClient client) {
    /** The rest of the time is kept for the rollback. */
    private static final int PART_FOR_REFRESH = 3;

    /** Whether the status now names the sources' present commits. A controller that does not answer deploys none. */
    boolean refresh() {
        try {
            ApplicationRefresh.upToDate(
                    failed.id(),
                    client.within(client.context().deadline().remaining().dividedBy(PART_FOR_REFRESH)));
            return true;
        } catch (ApplicationRefresh.Unanswered | Deadline.TimedOut e) {
            return false;
        }
    }

    /** @param refreshed without a {@link #refresh}, the status may name earlier commits than this run's */
    Optional<String> in(ApplicationState state, boolean refreshed) {
        List<String> head = refreshed && state.current() && state.errors().isEmpty() ? state.revisions() : List.of();
        if (hasAnotherSync(state, head)) {
            List<String> synced = state.operation().revisions();
            return Optional.of("that would undo another sync"
                    + (synced.isEmpty() ? "" : ", to " + Revisions.shortened(synced)) + ".");
        }
        boolean movedOn = !head.isEmpty() && !failed.revisions().isEmpty() && !head.equals(failed.revisions());
        return movedOn && changesManifests(state, head, false)
                ? Optional.of("its source has moved on to " + Revisions.shortened(head)
                        + ", and a rollback would keep that from being deployed.")
                : Optional.empty();
    }

    private boolean hasAnotherSync(ApplicationState state, List<String> head) {
        OperationState operation = state.operation();
        List<String> synced = operation.revisions();
        if (operation.startedBy(failed.run()) || operation.dryRun() || synced.equals(failed.revisions())) {
            return false;
        }
        if (operation.busy() && !operation.automated()) {
            return true;
        }
        Stream<HistoryEntry> since =
                HistoryEntry.history(state.application()).stream().filter(entry -> entry.id() > release);
        boolean ofHead = !head.isEmpty() && synced.equals(head);
        if (failed.revisions().isEmpty()) {
            // It failed before it knew its commits, so it has synced nothing.
            return since.findAny().isPresent() || (ofHead && operation.busy());
        }
        boolean later = ofHead
                || failed.syncStarted()
                || since.anyMatch(entry -> entry.is(state.sources(), failed.revisions()));
        return later && (!operation.automated() || changesManifests(state, synced, true));
    }

    /**
     * In a shared repository, most commits leave this application as the failed deploy made it. What cannot be compared
     * counts as changed.
     *
     * @param synced whether those commits have been synced, after which a changed resource is no longer OutOfSync
     */
    private boolean changesManifests(ApplicationState state, List<String> commits, boolean synced) {
        if (client.core()) {
            return synced || !state.synced();
        }
        // Argo CD hides the values of Secrets in what it renders.
        if (state.resources()
                .anyMatch(resource -> Json.text(resource, "/kind").equals("Secret")
                        && (synced || Json.text(resource, "/status").equals("OutOfSync")))) {
            return true;
        }
        try {
            return !manifests(state, commits).equals(manifests(state, failed.revisions()));
        } catch (ApiError e) {
            if (e.isTransient()) {
                throw e;
            }
            return true;
        }
    }

    private Set<JsonNode> manifests(ApplicationState state, List<String> commits) {
        return Set.copyOf(RenderedManifests.at(failed.id(), state.application(), commits, client)
                .all());
    }
}
