package io.jenkins.plugins.gitopsapply.promote.argocd;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationRefresh;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.HistoryEntry;
import io.jenkins.plugins.gitopsapply.argocd.sync.Hydration;
import io.jenkins.plugins.gitopsapply.argocd.sync.OperationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncTermination;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncWindows;
import io.jenkins.plugins.gitopsapply.argocd.sync.wait.DeployWait;
import io.jenkins.plugins.gitopsapply.argocd.sync.wait.SyncStarter;
import io.jenkins.plugins.gitopsapply.git.RevisionMatch;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.promote.wait.LiveImages;
import io.jenkins.plugins.gitopsapply.promote.wait.PromotedChange;
import io.jenkins.plugins.gitopsapply.promote.wait.PromotionWait;
import io.jenkins.plugins.gitopsapply.promote.wait.Soak;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One poll of an {@link ApplicationWait}. */
final class ApplicationPoll {
    private final ApplicationWait wait;
    private final PollContext context;
    private final ArgoCdClient client;
    private final boolean mayAct;
    private final Set<String> accepted;
    private final Map<String, PromotedChange.Presence> asked = new HashMap<>();
    private long refreshedMillis;
    private boolean syncIsDue;
    private HistoryMark mark;
    private Soak soak;

    /** @param mayAct false for a poll that only reads */
    ApplicationPoll(ApplicationWait wait, PollContext context, boolean mayAct) {
        this.wait = wait;
        this.context = context;
        this.client = context.client(ArgoCdClient.class);
        this.mayAct = mayAct;
        this.accepted = new HashSet<>(wait.accepted());
        this.refreshedMillis = wait.refreshedMillis();
        this.syncIsDue = wait.syncIsDue();
        this.mark = wait.mark();
        this.soak = wait.soak();
    }

    PollResult run() {
        Progress progress;
        try {
            progress = judge(read());
        } catch (ApplicationRefresh.Unanswered e) {
            progress = waiting(ApplicationRefresh.Unanswered.SUMMARY, List.of(), ApplicationRefresh.Unanswered.REMEDY);
        } catch (Hydration.Failed e) {
            progress = e.progress(wait.id(), commit());
        }
        return new PollResult(wait.with(accepted, refreshedMillis, syncIsDue, mark, soak), progress);
    }

    private ApplicationState read() {
        var state = new ApplicationState(
                client.findAgain("read " + wait.id().subject(), wait.id().route()));
        ApplicationFinder.learnSecrets(
                state.application(), state.application(), context.run().secrets());
        return state;
    }

    private Progress judge(ApplicationState read) {
        if (read.application().isMissingNode() || Metadata.terminating(read.application())) {
            return Progress.superseded(
                    wait.id().subject(),
                    "someone has deleted it or moved it to another project",
                    "Find out who did.",
                    commit());
        }
        if (wait.source().positionsIn(read.application()).isEmpty()) {
            return Progress.superseded(
                    wait.id().subject(),
                    "it no longer follows " + wait.change().branch(),
                    "Find out who changed its source.",
                    commit());
        }
        ApplicationState state = refreshIfNeeded(read);
        if (!state.errors().isEmpty()) {
            return evaluate(state, state.revisions(), false);
        }
        String compared = wait.source().revisionIn(state);
        PromotedChange.Presence presence = presence(compared);
        if (presence.replacement().isPresent()) {
            return PromotionWait.superseded(
                    wait.id().subject(), presence.replacement().get(), commit());
        }
        if (!presence.holds()) {
            refreshedMillis = 0;
            return waiting(
                    "is at " + Revisions.shortened(compared) + ", and has not fetched " + shortCommit() + " yet",
                    List.of(),
                    "Check that it reads the repository that was pushed to, and that no forced push has removed the commit.");
        }
        refreshedMillis = refreshedMillis == 0 ? System.currentTimeMillis() : refreshedMillis;
        syncIsDue = syncIsDue && !state.automated() && !state.operation().startedBy(wait.run());
        Progress progress = follow(state);
        Soak.SoakResult soaked = soak.next(
                progress,
                state.health().equals("Healthy"),
                release(state, compared),
                Json.text(state.application(), "/status/health/lastTransitionTime"));
        soak = soaked.soak();
        return soaked.progress();
    }

    /** What it runs or is about to deploy. A commit that deploys nothing leaves this as it is. */
    private String release(ApplicationState state, String compared) {
        if (state.automated() && !state.synced() && !wait.accepted().contains(compared)) {
            return compared;
        }
        List<String> intended = HistoryEntry.intendedRevisions(state.application());
        return String.join(",", intended.isEmpty() ? state.lastDeployed() : intended);
    }

    /** After a sync the controller compares by itself. But it can lose a request, and then only a refresh wakes it. */
    private ApplicationState refreshIfNeeded(ApplicationState state) {
        if (!mayAct) {
            return state;
        }
        boolean idle = System.currentTimeMillis() - refreshedMillis >= ApplicationRefresh.MOST_IDLE_TIME.toMillis();
        boolean stuck = idle
                && (state.mayBeStuck()
                        || (!state.current() && !state.operation().busy()));
        ApplicationState fresh = state;
        if (refreshedMillis == 0 || stuck) {
            fresh = Hydration.isUsedBy(state.application())
                    ? ApplicationRefresh.upToDate(wait.id(), client)
                    : ApplicationRefresh.once(wait.id(), client);
            refreshedMillis = refreshedMillis == 0 ? 0 : System.currentTimeMillis();
        }
        // An error names no commit, so only a comparison that began after the push tells that it is still there.
        return fresh.errors().isEmpty() ? fresh : ApplicationRefresh.upToDate(wait.id(), client);
    }

    /** For an application that has been compared with a revision that has the change. */
    private Progress follow(ApplicationState state) {
        OperationState operation = state.operation();
        if (operation.busy()) {
            return whileBusy(state);
        }
        boolean own = operation.startedBy(wait.run());
        if (own && operation.failed()) {
            return evaluate(state, operation.revisions(), false);
        }
        if (!state.current()) {
            return waiting("is being compared again", List.of(), ApplicationRefresh.Unanswered.REMEDY);
        }
        if (state.automated() && FailedRelease.isLive(state, revisions -> holds(revisions, state))) {
            return evaluate(state, operation.revisions(), false);
        }
        if (state.automated() || (state.synced() && (own || !operation.failed()))) {
            mark = state.synced() ? HistoryMark.of(state.application(), true) : mark;
            return ofStatus(state, evaluate(state, state.revisions(), false));
        }
        return followManual(state);
    }

    /** For an idle application without an automated sync that is OutOfSync, or whose last sync failed. */
    private Progress followManual(ApplicationState state) {
        List<String> deployed = state.lastDeployed();
        String last = wait.source().revisionOf(deployed, state);
        boolean holds = presence(last).holds();
        PlannedSync planned = wait.planned();
        boolean due = planned != null && planned.isDue(state);
        if (!holds
                && mark.showsRollback(
                        state.application(),
                        entry ->
                                presence(wait.source().revisionInHistory(entry)).holds())) {
            return wait.displaced("someone has rolled it back to " + Revisions.shortened(deployed));
        }
        if (!holds || due) {
            return syncIsDue
                    ? sync(state, holds ? last : commit())
                    : wait.displaced("someone has started another sync, or turned its automated sync off");
        }
        if (!state.deployed(deployed)) {
            return wait.displaced("another sync has taken the place of this one");
        }
        return ofStatus(
                state,
                deployed.equals(state.revisions())
                        ? evaluate(state, deployed, true)
                        : DeployWait.evaluateBehindItsBranch(wait.id(), wait.page(), state, deployed));
    }

    private Progress whileBusy(ApplicationState state) {
        OperationState operation = state.operation();
        if (operation.startedBy(wait.run()) || holds(operation.revisions(), state)) {
            mark = HistoryMark.of(state.application(), true);
            return evaluate(state, operation.revisions(), false);
        }
        // Auto-sync would retry the reverted commit for five minutes before it takes up the revert.
        if (wait.reverts()
                && mayAct
                && operation.running()
                && !operation.revisions().equals(state.revisions())) {
            terminate();
        }
        return waiting(
                "is busy with a sync of " + Revisions.shortened(operation.revisions()) + ", which came first",
                operation.message().isEmpty() ? List.of() : List.of(operation.message()),
                "If that sync is stuck, terminate it. " + see());
    }

    /** Without the permission, the revert is only later. */
    private void terminate() {
        try {
            SyncTermination.request(wait.id(), client);
        } catch (ApiError e) {
            if (!e.denied()) {
                throw e;
            }
            context.run()
                    .log()
                    .warn(
                            "The sync of the reverted commit cannot be terminated without the permission \"applications, sync\".");
        }
    }

    private Progress ofStatus(ApplicationState state, Progress progress) {
        if (progress.state() == Progress.State.READY
                && !wait.change().images().isEmpty()
                && !client.core()
                && soak.sinceMillis() == 0) {
            LiveImages live = ApplicationImages.withHooks(wait.id(), state, client);
            List<String> promoted = wait.change().images();
            Progress checked = wait.change().unnamed().check(live.check(progress, promoted), live.running());
            return wait.pinned().check(checked, promoted, live.running());
        }
        List<String> blocking =
                state.automated() && state.sync().equals("OutOfSync") && progress.state() == Progress.State.WAITING
                        ? SyncWindows.of(wait.id(), state.application(), client).blocking(false)
                        : List.of();
        return blocking.isEmpty()
                ? progress
                : progress(Progress.State.FAILED, SyncWindows.BLOCKED, blocking, SyncWindows.REMEDY);
    }

    /** @param otherwise the commit to sync unless the plan showed the branch's head */
    private Progress sync(ApplicationState state, String otherwise) {
        if (!mayAct) {
            return waiting("has not been synced to " + shortCommit() + " yet", List.of(), see());
        }
        PlannedSync planned = wait.planned();
        String revision =
                planned != null && presence(planned.head()).holds() && planned.coversHead(wait.change(), context)
                        ? planned.head()
                        : otherwise;
        SyncStarter.StartResult result = new PromotionSync(wait, context).start(state, revision);
        if (result instanceof SyncStarter.Started answer) {
            syncIsDue = false;
            return whileBusy(answer.state());
        }
        return ((SyncStarter.NotStarted) result).at(commit());
    }

    private boolean holds(List<String> revisions, ApplicationState state) {
        return presence(wait.source().revisionOf(revisions, state)).holds();
    }

    private PromotedChange.Presence presence(String revision) {
        if (accepted.contains(revision)) {
            return new PromotedChange.Presence(RevisionMatch.CONTAINS, Optional.empty());
        }
        PromotedChange.Presence presence =
                asked.computeIfAbsent(revision, key -> wait.change().presenceIn(key, context));
        if (presence.holds()) {
            accepted.add(revision);
        }
        return presence;
    }

    private Progress evaluate(ApplicationState state, List<String> revisions, boolean synced) {
        return DeployWait.evaluate(wait.id(), wait.page(), state, revisions, synced)
                .withSync(state.synced() || state.operation().startedBy(wait.run()) ? Change.Status.DONE : null);
    }

    private Progress waiting(String summary, List<String> details, String remedy) {
        return progress(Progress.State.WAITING, summary, details, remedy);
    }

    private Progress progress(Progress.State state, String summary, List<String> details, String remedy) {
        return new Progress(wait.id().subject(), state, summary, details, remedy, commit());
    }

    private String commit() {
        return wait.change().commit();
    }

    private String shortCommit() {
        return Revisions.shortened(commit());
    }

    private String see() {
        return "See " + wait.page();
    }
}
