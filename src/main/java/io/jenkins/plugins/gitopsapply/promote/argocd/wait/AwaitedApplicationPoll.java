package io.jenkins.plugins.gitopsapply.promote.argocd.wait;

import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationRefresh;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.Hydration;
import io.jenkins.plugins.gitopsapply.argocd.sync.OperationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncWindows;
import io.jenkins.plugins.gitopsapply.argocd.sync.wait.DeployWait;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import io.jenkins.plugins.gitopsapply.promote.argocd.ApplicationImages;
import io.jenkins.plugins.gitopsapply.promote.argocd.FailedRelease;
import io.jenkins.plugins.gitopsapply.promote.argocd.FollowedSource;
import io.jenkins.plugins.gitopsapply.promote.wait.LiveImages;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One poll of an {@link AwaitedApplication} that exists. */
final class AwaitedApplicationPoll {
    private final AwaitedApplication wait;
    private final WaitGoal goal;
    private final ApplicationId id;
    private final ArgoCdClient client;
    private final CommitAncestry ancestry;
    private final Set<List<String>> accepted;
    private final Set<FollowedSource> reached;
    private long refreshedMillis;
    private AwaitedApplication.@Nullable Behind behind;

    AwaitedApplicationPoll(AwaitedApplication wait, PollContext context) {
        this.wait = wait;
        this.goal = wait.settings().goal();
        this.id = wait.id();
        this.client = context.client(ArgoCdClient.class);
        this.ancestry = context.client(CommitAncestry.class);
        this.accepted = new HashSet<>(wait.findings().accepted());
        this.reached = new HashSet<>(wait.findings().reached());
        this.refreshedMillis = wait.findings().refreshedMillis();
        this.behind = wait.findings().behind();
    }

    PollResult run(ApplicationState read) {
        ApplicationFinder.learnSecrets(
                read.application(), read.application(), client.context().secrets());
        Progress progress;
        try {
            progress = judge(refreshIfNeeded(read));
        } catch (ApplicationRefresh.Unanswered e) {
            progress = waiting(ApplicationRefresh.Unanswered.SUMMARY, List.of(), ApplicationRefresh.Unanswered.REMEDY);
        } catch (ApiError e) {
            if (!e.notFound()) {
                throw e;
            }
            // The next poll finds out whether it is gone.
            progress = waiting("was not found", List.of(), "Find out who deleted or moved it.");
        } catch (Hydration.Failed e) {
            progress = e.progress(id, goal.revision());
        }
        // The findings are stored, and a source's URL may have a secret.
        Secrets secrets = client.context().secrets();
        reached.removeIf(source -> !secrets.mask(source.repoUrl()).equals(source.repoUrl()));
        var stored = behind == null
                ? null
                : new AwaitedApplication.Behind(
                        behind.revisions(), behind.progress().map(secrets::mask));
        return new PollResult(
                wait.with(new AwaitedApplication.WaitFindings(refreshedMillis, accepted, reached, stored)), progress);
    }

    /** The first refresh fixes which head "now" is. Later ones fetch a commit that was late, or wake a stuck controller. */
    private ApplicationState refreshIfNeeded(ApplicationState state) {
        boolean idle = System.currentTimeMillis() - refreshedMillis >= ApplicationRefresh.MOST_IDLE_TIME.toMillis();
        boolean stuck = behind != null
                || state.mayBeStuck()
                || (!state.current() && !state.operation().busy());
        // An error names no commit, so only a new comparison tells that it is still there.
        if (refreshedMillis != 0 && !(idle && stuck) && state.errors().isEmpty()) {
            return state;
        }
        ApplicationState fresh = ApplicationRefresh.upToDate(id, client);
        refreshedMillis = System.currentTimeMillis();
        behind = null;
        return fresh;
    }

    private Progress judge(ApplicationState state) {
        if (!state.errors().isEmpty()) {
            return DeployWait.evaluate(id, page(), state, List.of(), false);
        }
        if (behind != null && behind.revisions().equals(state.revisions()) && !accepted.contains(state.revisions())) {
            return behind.progress();
        }
        behind = null;
        Optional<Progress> lacking = lacksCommit(state.revisions(), state);
        if (lacking.isPresent()) {
            return stayBehind(state, lacking.get());
        }
        Progress progress = ofState(state);
        return goal.images().isEmpty() ? progress : withImages(state, progress);
    }

    private Progress stayBehind(ApplicationState state, Progress progress) {
        behind = new AwaitedApplication.Behind(
                state.revisions(), progress.map(client.context().secrets()::mask));
        return progress;
    }

    /** Empty where these revisions of its sources have the awaited commit. */
    private Optional<Progress> lacksCommit(List<String> revisions, ApplicationState state) {
        String commit = goal.revision();
        if (accepted.contains(revisions)) {
            return Optional.empty();
        }
        // Without a commit, every head that it is compared with after the first refresh is the awaited one or a later
        // one.
        Optional<CommitAncestry.Absence> absence = commit != null
                ? ancestry.search(commit, revisions, state, reached)
                : Optional.of(new CommitAncestry.Absence("is not at its branch's head", List.of(), ""))
                        .filter(older -> !revisions.equals(state.revisions()));
        if (absence.isEmpty()) {
            accepted.add(revisions);
        }
        return absence.map(why -> waiting(why.summary(), why.details(), why.remedy()));
    }

    /** For an application that has been compared with a revision that has the commit. */
    private Progress ofState(ApplicationState state) {
        OperationState operation = state.operation();
        String at = " at " + Revisions.shortened(state.revisions());
        if (!state.current() && !operation.busy()) {
            return waiting("is being compared again", List.of(), ApplicationRefresh.Unanswered.REMEDY);
        }
        // A later wave or hook keeps the sync running for as long as the pause lasts.
        boolean paused = state.current()
                && !state.suspended().isEmpty()
                && (operation.busy()
                        ? operation.revisions().equals(state.revisions()) && !operation.retrying()
                        : state.synced());
        if (goal.state() == AwaitedState.SUSPENDED
                && paused
                && (operation.busy() || state.health().equals("Suspended"))) {
            return ready("is Suspended" + at + ": " + String.join(", ", state.suspended()), state.revisions());
        }
        if (FailedRelease.isLive(
                state, revisions -> lacksCommit(revisions, state).isEmpty())) {
            return DeployWait.evaluate(id, page(), state, operation.revisions(), false);
        }
        boolean settled =
                !operation.busy() && !(operation.failed() && operation.covers(state.sources(), state.revisions()));
        if (settled && !state.synced() && !state.automated()) {
            return ofManual(state);
        }
        if (goal.state() == AwaitedState.SYNCED && settled && state.synced()) {
            return ready("is Synced" + at, state.revisions());
        }
        Progress progress = DeployWait.evaluate(id, page(), state, state.revisions(), false);
        List<String> blocking = progress.state() == Progress.State.WAITING
                        && settled
                        && state.sync().equals("OutOfSync")
                ? SyncWindows.of(id, state.application(), client).blocking(false)
                : List.of();
        return blocking.isEmpty()
                ? unlessPauseIsAwaited(progress)
                : progress(
                        Progress.State.FAILED,
                        SyncWindows.BLOCKED,
                        blocking,
                        "Run again when the project's sync windows allow its automated sync.");
    }

    /** It may have been synced to the awaited commit, and be OutOfSync only for later ones that nobody has synced. */
    private Progress ofManual(ApplicationState state) {
        List<String> deployed = state.lastDeployed();
        if (deployed.equals(state.revisions())
                || !state.deployed(deployed)
                || lacksCommit(deployed, state).isPresent()) {
            return waiting(
                    "is " + state.sync() + " at " + Revisions.shortened(state.revisions())
                            + ", and has no automated sync, so someone must sync it",
                    state.unready(),
                    "A wait starts no sync. See " + page());
        }
        String synced = "was synced to " + Revisions.shortened(deployed);
        if (goal.state() == AwaitedState.SUSPENDED && state.health().equals("Suspended")) {
            return ready(synced + " and is Suspended", deployed);
        }
        return goal.state() == AwaitedState.SYNCED
                ? ready(synced + ", with later commits left unsynced", deployed)
                : unlessPauseIsAwaited(DeployWait.evaluateBehindItsBranch(id, page(), state, deployed));
    }

    /** A release that has become Healthy has passed its pauses. */
    private Progress unlessPauseIsAwaited(Progress progress) {
        return goal.state() == AwaitedState.SUSPENDED && progress.state() == Progress.State.READY
                ? progress(
                        goal.namesRelease() ? Progress.State.FAILED : Progress.State.WAITING,
                        progress.summary() + ", and nothing in it is suspended",
                        List.of(),
                        "A Rollout does not pause in its first release, nor where its Pod template is unchanged. See "
                                + page())
                : progress;
    }

    /** Until the images are live, its state is that of an earlier release, and decides nothing. */
    private Progress withImages(ApplicationState state, Progress progress) {
        if (progress.state() == Progress.State.WAITING && state.operation().busy()) {
            return progress;
        }
        LiveImages live = ApplicationImages.withHooks(id, state, client);
        Optional<String> missing = live.firstMissing(goal.images());
        if (missing.isPresent()) {
            return stayBehind(
                    state,
                    waiting(
                            "does not have the image " + missing.get() + " yet",
                            Stream.concat(live.describe().stream(), Stream.of("It " + progress.summary() + "."))
                                    .toList(),
                            "Check the image's name and tag, and what is to deploy it. See " + page()));
        }
        if (progress.state() == Progress.State.WAITING) {
            return progress;
        }
        // The images were read after the status, which may therefore be about the release before them.
        ApplicationState fresh = ApplicationRefresh.once(id, client);
        return fresh.revisions().equals(state.revisions())
                ? ofState(fresh)
                : waiting("is being compared again", List.of(), ApplicationRefresh.Unanswered.REMEDY);
    }

    private Progress ready(String summary, List<String> revisions) {
        return new Progress(id.subject(), Progress.State.READY, summary, List.of(), "", Revisions.joined(revisions));
    }

    private Progress waiting(String summary, List<String> details, String remedy) {
        return progress(Progress.State.WAITING, summary, details, remedy);
    }

    private Progress progress(Progress.State state, String summary, List<String> details, String remedy) {
        return new Progress(id.subject(), state, summary, details, remedy, goal.revision());
    }

    private String page() {
        return id.page(wait.settings().pages());
    }
}
