package io.jenkins.plugins.gitopsapply.argocd.sync.wait;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationRefresh;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.OperationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncParameters;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncPruning;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncWindows;
import io.jenkins.plugins.gitopsapply.git.RevisionMatch;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.report.Progress;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges what was seen of a {@link DeployWait}, and puts it into words. It makes no call. */
record SyncEvaluator(DeployWait deploy) {
    static final String SKIPPED = "was deleted meanwhile, and is skipped";

    /** For a status that is as fresh as it can be made. */
    Progress of(ApplicationState state) {
        return superseded(state)
                .or(() -> ofOperation(state))
                .or(() -> order().revision() == null ? incomparable(state) : Optional.empty())
                .orElseGet(() -> order().partial() ? ofPart(state) : ofStatus(state));
    }

    Optional<Progress> superseded(ApplicationState state) {
        if (state.application().isMissingNode() || Metadata.terminating(state.application())) {
            if (order().has(SyncParameters.Trait.SKIP_IF_DELETED)) {
                return Optional.of(ready(SKIPPED));
            }
            return Optional.of(supersededBecause(
                    "someone has deleted it or moved it to another project",
                    "Find out who did, and run again if this deploy is still wanted."));
        }
        return deploy.goal().spec().matches(state.application())
                ? Optional.empty()
                : Optional.of(supersededBecause(
                        "someone has changed its spec since this run applied it",
                        "Run again if this spec is still the right one. List the paths that another tool writes in "
                                + argument("ignore") + "."));
    }

    /** A running operation decides nothing. A failed one does, if this run started it or it had the same goal. */
    Optional<Progress> ofOperation(ApplicationState state) {
        OperationState operation = state.operation();
        if (operation.busy()) {
            return failedAttempt(state)
                    .or(() -> Optional.of(waiting(
                            "is syncing" + at("to"),
                            Stream.concat(progress(operation).stream(), paused(state))
                                    .toList(),
                            see())));
        }
        boolean hookFailed = !deploy.goal().sync() && state.failedInPostSync();
        return hookFailed || (operation.failed() && isThisDeploy(state))
                ? Optional.of(syncFailed(state))
                : Optional.empty();
    }

    Optional<Progress> failedAttempt(ApplicationState state) {
        boolean failed = state.operation().retrying() && !state.declaresRetries() && isThisDeploy(state);
        return failed ? Optional.of(syncFailed(state)) : Optional.empty();
    }

    private boolean isThisDeploy(ApplicationState state) {
        return state.operation().startedBy(deploy.run())
                || state.operation().covers(state.sources(), deploy.revisions());
    }

    Optional<Progress> incomparable(ApplicationState state) {
        List<String> errors = state.errors();
        if (errors.isEmpty()) {
            return state.current()
                    ? Optional.empty()
                    : Optional.of(waiting(
                            ApplicationRefresh.Unanswered.SUMMARY, List.of(), ApplicationRefresh.Unanswered.REMEDY));
        }
        String summary = "cannot be compared with its source: " + errors.get(0);
        List<String> others = errors.subList(1, errors.size());
        return Optional.of(
                ApiError.isTransientMessage(errors.get(0))
                        ? waiting(summary, others, "Check that Argo CD's repo server is running.")
                        : failed(summary, others, "Fix the source or the spec. " + see()));
    }

    private Progress ofStatus(ApplicationState state) {
        boolean deployed = state.deployed(deploy.revisions());
        RevisionMatch match = match(state);
        // A later commit that leaves this application's manifests as they are does not undo this one.
        if (!match.hasChange(() -> state.synced() || !deploy.goal().health())) {
            return sourceMovedOn(state.revisions());
        }
        if (deploy.goal().sync() && !deployed) {
            return displaced();
        }
        Optional<Progress> leftovers =
                state.outOfSyncForLeftoversAlone() && match == RevisionMatch.SAME ? unpruned(state) : Optional.empty();
        if (leftovers.isPresent()) {
            return leftovers.get();
        }
        if (!deploy.goal().health()) {
            return ready("was synced" + at("to"));
        }
        if (!state.synced() && !deploy.goal().sync() && !state.automated()) {
            return failed(
                    "is " + state.sync() + at("at") + ", and has no automated sync that would change that",
                    state.unready(),
                    "Set " + argument("sync") + ".");
        }
        if (state.synced() && state.health().equals("Healthy")) {
            return ready("is Synced" + at("at") + " and Healthy");
        }
        List<String> stalled = state.synced() ? state.stalled(order()) : List.of();
        if (!stalled.isEmpty()) {
            return stalled(stalled);
        }
        boolean contrast = state.synced() || state.health().equals("Healthy");
        return waiting(
                "is " + state.sync() + at("at") + (contrast ? " but " : " and ") + state.health(),
                Stream.concat(state.unready().stream(), paused(state)).toList(),
                see());
    }

    /** Argo CD tells nothing of ancestry. Where its source has moved on from a commit that it deployed, that counts. */
    private RevisionMatch match(ApplicationState state) {
        if (state.revisions().equals(deploy.revisions())) {
            return RevisionMatch.SAME;
        }
        return state.deployed(deploy.revisions()) ? RevisionMatch.CONTAINS : RevisionMatch.UNKNOWN;
    }

    /** For an application that only its leftovers keep OutOfSync: why they stay, unless they are on their way out. */
    private Optional<Progress> unpruned(ApplicationState state) {
        String stays = "stays OutOfSync" + at("at") + ", because these resources are no longer in its source and ";
        if (state.leftovers().allMatch(state.operation()::skippedPruning)) {
            return Optional.of(
                    failed(
                            stays + "have the sync option Prune=false",
                            state.needingPrune(),
                            "Delete them by hand, remove that option, or annotate them with argocd.argoproj.io/compare-options: IgnoreExtraneous."));
        }
        if (deploy.goal().prune() && deploy.goal().sync()) {
            return Optional.empty();
        }
        if (state.guardedAgainstEmptying()) {
            return Optional.of(emptied(state));
        }
        boolean unpruned =
                deploy.goal().sync() ? !state.operation().prunes() : state.automated() && !state.prunesAutomatically();
        return unpruned
                ? Optional.of(failed(
                        stays + "were not pruned", state.needingPrune(), "To delete them, " + SyncPruning.HOW + "."))
                : Optional.empty();
    }

    Progress emptied(ApplicationState state) {
        return failed(SyncPruning.EMPTIED, state.needingPrune(), SyncPruning.EMPTIED_REMEDY);
    }

    private Progress stalled(List<String> rollouts) {
        return failed(
                "is Degraded" + at("at") + ": " + rollouts.get(0),
                rollouts.subList(1, rollouts.size()),
                "Find out why its Pods do not become ready, and run again. " + see());
    }

    /** After a sync of some resources, or to another revision, which may rightly leave the application OutOfSync. */
    private Progress ofPart(ApplicationState state) {
        if (order().revision() != null && !state.operation().startedBy(deploy.run())) {
            return displaced();
        }
        String synced = (order().resources().isEmpty() ? "was synced" : "had the selected resources synced") + at("to");
        if (!deploy.goal().health()) {
            return ready(synced);
        }
        List<String> stalled = state.stalled(order());
        if (!stalled.isEmpty()) {
            return stalled(stalled);
        }
        List<String> unready = state.unready(order());
        return unready.isEmpty()
                ? ready(synced + ", and all of that is Healthy")
                : waiting(synced + ", but not all of that is ready", unready, see());
    }

    Progress behindItsBranch(ApplicationState state) {
        String synced = "was synced" + at("to");
        List<String> stalled = state.stalled(order());
        if (!stalled.isEmpty()) {
            return failed(synced + ", and is Degraded", stalled, "Find out why its Pods do not become ready. " + see());
        }
        List<String> unready = state.unready(order());
        return unready.isEmpty() && state.health().matches("Healthy|Missing")
                ? ready(synced + " and is healthy, with later commits left unsynced")
                : waiting(synced + ", but is " + state.health(), unready, see());
    }

    private Progress displaced() {
        return supersededBecause("another sync has taken the place of this one", "Run again. " + see());
    }

    /** Why a deploy has not come as far as its sync. */
    Progress unstarted(ApplicationState state) {
        return state.operation().busy()
                ? queued(state)
                : waiting(ApplicationRefresh.Unanswered.SUMMARY, List.of(), ApplicationRefresh.Unanswered.REMEDY);
    }

    Progress uncompared() {
        return waiting(
                "was synced" + at("to") + ", and is being compared again",
                List.of(),
                ApplicationRefresh.Unanswered.REMEDY);
    }

    Progress queued(ApplicationState state) {
        return waiting(SyncStarter.QUEUED, progress(state.operation()), "If that one is stuck, terminate it. " + see());
    }

    Progress blocked(List<String> windows) {
        return failed(SyncWindows.BLOCKED, windows, SyncWindows.REMEDY);
    }

    /** The API server refuses such a sync. In core mode it reaches the controller, which keeps it waiting. */
    Progress heldBack(List<String> windows) {
        return failed(
                SyncWindows.BLOCKED,
                windows,
                "Argo CD will carry this sync out when the window allows; terminate it if that is not wanted. "
                        + see());
    }

    Progress contentChanged() {
        return supersededBecause(
                "its source has changed since the preview that was approved",
                "This run has not synced it. Plan again.");
    }

    Progress sourceMovedOn(List<String> revisions) {
        return supersededBecause(
                "its source has moved on from " + Revisions.shortened(deploy.revisions()) + " to "
                        + Revisions.shortened(revisions),
                "Run again to deploy that, or set targetRevision to a commit.");
    }

    private Progress syncFailed(ApplicationState state) {
        OperationState operation = state.operation();
        List<String> failures = operation.failures();
        String cause = failures.isEmpty() ? operation.message() : failures.get(0);
        return failed(
                "failed to sync"
                        + (isThisDeploy(state) ? at("to") : " to " + Revisions.shortened(operation.revisions())) + ": "
                        + cause,
                failures.stream().skip(1).toList(),
                SyncRemedy.of(state) + " " + see());
    }

    /** Without this, a wait for a person would look like a hang. */
    private static Stream<String> paused(ApplicationState state) {
        return state.suspended().stream()
                .filter(name -> name.startsWith("Rollout "))
                .map(
                        name -> name
                                + " is paused. Unless the pause has a duration, it waits until someone resumes or promotes it.");
    }

    private static List<String> progress(OperationState operation) {
        return operation.running() && !operation.message().isEmpty() ? List.of(operation.message()) : List.of();
    }

    private String at(String preposition) {
        return deploy.revisions().isEmpty() ? "" : " " + preposition + " " + Revisions.shortened(deploy.revisions());
    }

    private SyncParameters order() {
        return deploy.goal().order();
    }

    private String see() {
        return "See " + deploy.page();
    }

    Progress waiting(String summary, List<String> details, String remedy) {
        return progress(Progress.State.WAITING, summary, details, remedy);
    }

    Progress failed(String summary, List<String> details, String remedy) {
        return progress(Progress.State.FAILED, summary, details, remedy);
    }

    private Progress supersededBecause(String how, String remedy) {
        return Progress.superseded(deploy.subject(), how, remedy, Revisions.joined(deploy.revisions()))
                .withSync(syncStatus());
    }

    private Change.@Nullable Status syncStatus() {
        return deploy.syncStarted() ? Change.Status.DONE : null;
    }

    private Progress ready(String summary) {
        return progress(Progress.State.READY, summary, List.of(), "");
    }

    private Progress progress(Progress.State state, String summary, List<String> details, String remedy) {
        return new Progress(
                        deploy.id().subject(), state, summary, details, remedy, Revisions.joined(deploy.revisions()))
                .withSync(syncStatus());
    }
}
