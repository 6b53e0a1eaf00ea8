package io.jenkins.plugins.gitopsapply.argocd.sync.wait;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.HistoryEntry;
import io.jenkins.plugins.gitopsapply.argocd.sync.SpecFingerprint;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncTermination;
import io.jenkins.plugins.gitopsapply.argocd.write.ApplicationStore;
import io.jenkins.plugins.gitopsapply.argocd.write.GuardedWrite;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import io.jenkins.plugins.gitopsapply.run.wait.Recovery;
import java.util.List;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Puts an earlier release back after a failed deploy. However that goes, it ends as the deploy's failure.
 *
 * @param release the number of the history entry
 * @param back the deploy of that release
 */
@JsonTypeName("rollback")
@Restricted(NoExternalUse.class)
public record RollbackWait(DeployWait failed, Progress failure, long release, DeployWait back)
        implements ArgoCdCondition {
    @Override
    public PollResult poll(ArgoCdClient client) {
        try {
            prepare(failed.read(client), client);
            PollResult result = back.poll(client);
            return new PollResult(
                    new RollbackWait(failed, failure, release, (DeployWait) result.next()),
                    describe(result.progress().get(0)));
        } catch (ApiError e) {
            if (e.isTransient()) {
                throw e;
            }
            return new PollResult(
                    this,
                    failure.withDetail("Its rollback failed. " + e.explanation().cause()));
        } catch (Declined e) {
            // The sync that failed may still run, and the later commit would have to wait for it.
            return new PollResult(
                    this,
                    failed.cancel(client).stream()
                            .reduce(
                                    Recovery.declined(failure, e.explanation().cause()),
                                    Progress::withDetail,
                                    (first, second) -> second));
        }
    }

    @Override
    public Subject subject() {
        return failed.subject();
    }

    @Override
    public List<Progress> afterError(Explanation error, Progress.State state) {
        return back.afterError(error, state).stream().map(this::describe).toList();
    }

    @Override
    public List<String> undone() {
        return List.of(subject() + (back.phase() == DeployWait.Phase.RESOLVE ? " may not have been" : " was not fully")
                + " rolled back: the run ended first. Run a rollback to finish it.");
    }

    @Override
    public List<Subject> writes() {
        return back.phase() == DeployWait.Phase.RESOLVE ? subjects() : List.of();
    }

    /** The spec comes first, so that auto-sync does not start the failed source again. */
    private void prepare(ApplicationState state, ArgoCdClient client) {
        SpecFingerprint spec = failed.goal().spec();
        if (back.phase() == DeployWait.Phase.RESOLVE && spec.matches(state.application())) {
            var later = new LaterDeploy(failed, release, client);
            boolean refreshed = later.refresh();
            GuardedWrite.apply(
                    new ApplicationStore(failed.id(), client),
                    client,
                    live -> HistoryEntry.numbered(release, live)
                            .filter(earlier -> spec.matches(live))
                            .map(earlier -> {
                                later.in(new ApplicationState(live), refreshed).ifPresent(reason -> {
                                    throw new Declined(reason);
                                });
                                return earlier.replacing(live, failed.revisions(), spec.secretPaths());
                            }));
        }
        if (state.operation().busy() && state.operation().startedBy(failed.run())) {
            SyncTermination.request(failed.id(), client);
        }
    }

    Progress starting(HistoryEntry earlier) {
        return underWay("will be rolled back to " + earlier, List.of(), failure.remedy());
    }

    private Progress underWay(String summary, List<String> details, String remedy) {
        return new Progress(failure.subject(), Progress.State.WAITING, summary, details, remedy, failure.revision())
                .withSync(Change.Status.FAILED)
                .recoveringFrom(failure);
    }

    private Progress describe(Progress undoing) {
        String target = Revisions.shortened(back.revisions());
        return switch (undoing.state()) {
            case READY ->
                failure.withDetail("It was rolled back to " + target + ", and " + undoing.summary() + ".")
                        .withDetail("Its targetRevision stays at that commit until it is set again.");
            case FAILED ->
                undoing.details().stream()
                        .reduce(
                                failure.withDetail(
                                        "It was being rolled back to " + target + ", but " + undoing.summary()),
                                Progress::withDetail,
                                (first, second) -> second);
            case WAITING ->
                underWay("is being rolled back, and " + undoing.summary(), undoing.details(), undoing.remedy());
        };
    }

    @Override
    public boolean mustFinish() {
        return true;
    }

    /** Ends the write of the spec before anything is sent. */
    private static final class Declined extends Failure {
        private static final long serialVersionUID = 1;

        Declined(String reason) {
            super(reason, "");
        }
    }
}
