package io.jenkins.plugins.gitopsapply.argocd.sync.wait;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationRefresh;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.Hydration;
import io.jenkins.plugins.gitopsapply.argocd.sync.OperationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.RenderedManifests;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncParameters;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncPruning;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncTermination;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncWindows;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import java.util.List;
import java.util.Optional;

/** One poll of a {@link DeployWait}: takes it through as many phases as it can, making the calls that each needs. */
final class DeployPoll {
    private final ArgoCdClient client;
    private DeployWait deploy;

    DeployPoll(DeployWait deploy, ArgoCdClient client) {
        this.deploy = deploy;
        this.client = client;
    }

    /** @param listed the application as a list has it, which may spare reading it */
    PollResult run(Optional<ApplicationState> listed) {
        Progress progress;
        try {
            ApplicationState state = listed.filter(this::suffices).orElseGet(() -> deploy.read(client));
            boolean rollsOut = deploy.syncStarted() && needsResourceHealth(state);
            progress = advance(refreshIfStuck(state));
            String repository = Json.text(state.sources().get(0), "/repoURL");
            boolean storable = client.context().secrets().mask(repository).equals(repository);
            deploy = deploy.listedUnder(storable && !rollsOut ? repository : null);
            if (progress.state() == Progress.State.READY
                    && !deploy.goal().images().isEmpty()) {
                progress = ImageCheck.of(deploy, client).orElse(progress);
            }
        } catch (ApplicationRefresh.Unanswered e) {
            progress = evaluator()
                    .waiting(ApplicationRefresh.Unanswered.SUMMARY, List.of(), ApplicationRefresh.Unanswered.REMEDY);
        } catch (ApiError e) {
            if (!e.notFound()) {
                throw e;
            }
            progress = evaluator().superseded(deploy.read(client)).orElseThrow(() -> e);
        }
        return new PollResult(deploy, progress);
    }

    /** This run's sync shows that it is newer than this run's writes. No failure is decided by it. */
    private boolean suffices(ApplicationState listed) {
        OperationState operation = listed.operation();
        return operation.startedBy(deploy.run())
                && !operation.failed()
                && !operation.retrying()
                && !order().partial()
                && !needsResourceHealth(listed)
                && (operation.busy() || !listed.current() || listed.synced())
                && evaluator().superseded(listed).isEmpty();
    }

    private static boolean needsResourceHealth(ApplicationState state) {
        return state.operation().busy()
                ? state.health().equals("Suspended")
                : state.current() && !state.health().equals("Healthy");
    }

    private ApplicationState refreshIfStuck(ApplicationState state) {
        if (!state.mayBeStuck() || !overdue()) {
            return state;
        }
        deploy = deploy.at(deploy.phase(), deploy.revisions());
        return ApplicationRefresh.once(deploy.id(), client);
    }

    private boolean overdue() {
        return System.currentTimeMillis() - deploy.lastRequestMillis() >= ApplicationRefresh.MOST_IDLE_TIME.toMillis();
    }

    private Progress advance(ApplicationState state) {
        Optional<Progress> superseded = evaluator().superseded(state);
        if (superseded.isPresent()) {
            return superseded.get();
        }
        deploy.goal().spec().learnSecrets(state.application(), client.context().secrets());
        if (order().has(SyncParameters.Trait.DISPLACE_AUTO_SYNC)
                && state.operation().automatedForOther(state.sources(), deploy.revisions())) {
            SyncTermination.request(deploy.id(), client);
        }
        if (deploy.phase() != DeployWait.Phase.FOLLOW && state.operation().startedBy(deploy.run())) {
            return started(state);
        }
        return switch (deploy.phase()) {
            case RESOLVE -> resolve(state);
            case SYNC -> sync(state);
            case FOLLOW -> follow(state);
        };
    }

    private Progress resolve(ApplicationState read) {
        if (deploy.goal().sync() && !read.automated() && !Hydration.isUsedBy(read.application())) {
            // Starting a sync resolves the commits afresh.
            deploy = deploy.at(DeployWait.Phase.SYNC, deploy.revisions());
            return sync(read);
        }
        ApplicationState state = ApplicationRefresh.upToDate(deploy.id(), client);
        Optional<Progress> stop = evaluator()
                .superseded(state)
                .or(() -> evaluator().incomparable(state))
                .or(() -> unapproved(state.revisions()));
        if (stop.isPresent()) {
            return stop.get();
        }
        deploy = deploy.at(deploy.goal().sync() ? DeployWait.Phase.SYNC : DeployWait.Phase.FOLLOW, state.revisions());
        return advance(state);
    }

    private Progress sync(ApplicationState read) {
        ApplicationState state =
                read.automated() && !read.operation().busy() ? ApplicationRefresh.once(deploy.id(), client) : read;
        if (state.operation().busy()) {
            return evaluator()
                    .failedAttempt(state)
                    .filter(failure -> !order().hasOwnMethod())
                    .orElseGet(() -> evaluator().queued(state));
        }
        if (differsFromPreview(state)) {
            return evaluator().contentChanged();
        }
        var pruning = new SyncPruning(state, deploy.goal().prune(), () -> windows(state));
        if (pruning.refused()) {
            return evaluator().emptied(state);
        }
        boolean done = state.automated() && state.current() && state.synced() && state.deployed(deploy.revisions());
        if (done && !order().has(SyncParameters.Trait.EVEN_IF_SYNCED)) {
            // Auto-sync has done it, and syncing again would run the hooks twice.
            deploy = deploy.at(DeployWait.Phase.FOLLOW, deploy.revisions());
            return advance(state);
        }
        if (client.core()) {
            // With no API server to resolve the commits, only the controller can.
            ApplicationRefresh.upToDate(deploy.id(), client);
        }
        // Under auto-sync, Argo CD refuses any revision but the spec's own.
        List<String> pinned = deploy.goal().pinned() && !state.automated() ? deploy.revisions() : List.of();
        SyncStarter.StartResult result = new SyncStarter(deploy.id(), deploy.page(), deploy.run(), order(), client)
                .start(state, pruning.prunes(), pinned, true);
        if (result instanceof SyncStarter.Started answer) {
            return started(answer.state());
        }
        Progress refusal = ((SyncStarter.NotStarted) result).at(Revisions.joined(deploy.revisions()));
        return refusal.state() == Progress.State.FAILED
                ? evaluator().superseded(deploy.read(client)).orElse(refusal)
                : refusal;
    }

    private boolean differsFromPreview(ApplicationState state) {
        DeployWait.Approved approved = deploy.goal().approved();
        return approved != null
                && !RenderedManifests.at(
                                deploy.id(), state.application(), approved.position(), approved.revision(), client)
                        .fingerprint(state.application(), deploy.goal().spec().secretPaths())
                        .equals(approved.fingerprint());
    }

    private SyncWindows windows(ApplicationState state) {
        return SyncWindows.of(deploy.id(), state.application(), client);
    }

    private Progress started(ApplicationState state) {
        List<String> revisions = state.operation().revisions();
        Optional<Progress> unapproved = unapproved(revisions);
        deploy = deploy.at(DeployWait.Phase.FOLLOW, revisions);
        return unapproved.orElseGet(() -> follow(state));
    }

    private Optional<Progress> unapproved(List<String> revisions) {
        boolean differs = deploy.goal().pinned()
                && !deploy.revisions().isEmpty()
                && !deploy.revisions().equals(revisions);
        return differs ? Optional.of(evaluator().sourceMovedOn(revisions)) : Optional.empty();
    }

    private Progress follow(ApplicationState read) {
        // At first the controller takes any sync for an automated one, so its word alone does not count.
        boolean blocked = read.operation().startedBy(deploy.run())
                && read.operation().message().contains("blocked by sync window");
        List<String> holding = blocked ? windows(read).blocking(true) : List.of();
        if (!holding.isEmpty()) {
            return evaluator().heldBack(holding);
        }
        Optional<Progress> operation = evaluator().ofOperation(read);
        if (operation.isPresent()) {
            return operation.get();
        }
        if (order().partial()) {
            // No revision tells a status from before this sync from one after it, so only a sure refresh may end the
            // wait.
            Progress progress = evaluator().of(read);
            boolean settled = progress.state() == Progress.State.WAITING && read.current();
            return settled ? progress : evaluator().of(ApplicationRefresh.upToDate(deploy.id(), client));
        }
        if (!read.current() && deploy.goal().sync() && !overdue()) {
            // After a sync the controller compares on its own, and asking would have it do so twice.
            return evaluator().uncompared();
        }
        ApplicationState state = read.current() ? read : ApplicationRefresh.once(deploy.id(), client);
        boolean expected = state.revisions().equals(deploy.revisions())
                || state.revisions().equals(deploy.head());
        if (!expected || !state.errors().isEmpty()) {
            // Either the status is stale or the branch has moved on; only a sure refresh tells which.
            state = ApplicationRefresh.upToDate(deploy.id(), client);
            deploy = deploy.withHead(state.revisions().equals(deploy.revisions()) ? List.of() : state.revisions());
        }
        Progress progress = evaluator().of(state);
        boolean awaitsAutoSync = progress.state() == Progress.State.WAITING
                && !deploy.goal().sync()
                && state.automated()
                && state.sync().equals("OutOfSync")
                && !state.operation().busy();
        List<String> blocking = awaitsAutoSync ? windows(state).blocking(false) : List.of();
        return blocking.isEmpty() ? progress : evaluator().blocked(blocking);
    }

    private SyncParameters order() {
        return deploy.goal().order();
    }

    private SyncEvaluator evaluator() {
        return new SyncEvaluator(deploy);
    }
}
