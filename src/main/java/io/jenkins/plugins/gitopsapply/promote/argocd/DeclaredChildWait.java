package io.jenkins.plugins.gitopsapply.promote.argocd;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationRefresh;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.SpecFingerprint;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncParameters;
import io.jenkins.plugins.gitopsapply.argocd.sync.wait.DeployWait;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.promote.wait.PromotedChange;
import io.jenkins.plugins.gitopsapply.promote.wait.PromotionWait;
import io.jenkins.plugins.gitopsapply.promote.wait.Soak;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Waits until a parent application has the commit, and then deploys the spec that this gave its child.
 *
 * @param deploy null until the parent is ready
 */
@JsonTypeName("promoted-child")
record DeclaredChildWait(
        PromotionWait parent,
        ApplicationId id,
        String page,
        boolean prune,
        @Nullable DeployWait deploy,
        Soak soak) implements PromotionWait {
    @Override
    public PromotionWait forRevert(PromotedChange revert) {
        return new DeclaredChildWait(parent.forRevert(revert), id, page, prune, null, Soak.NONE);
    }

    @Override
    public PromotionWait withChange(UnaryOperator<PromotedChange> moved) {
        return new DeclaredChildWait(parent.withChange(moved), id, page, prune, deploy, soak);
    }

    @Override
    public List<Subject> subjects() {
        return List.of(id.subject());
    }

    @Override
    public List<Subject> writes() {
        return deploy == null ? parent.writes() : List.of();
    }

    @Override
    public PollResult poll(PollContext context) {
        return poll(condition -> condition.poll(context), context);
    }

    @Override
    public PollResult pollLast(PollContext context) {
        return poll(condition -> condition.pollLast(context), context);
    }

    private PollResult poll(Function<WaitCondition, PollResult> poll, PollContext context) {
        if (deploy == null) {
            PollResult result = poll.apply(parent);
            Progress ofParent = result.progress().get(0);
            return new PollResult(
                    new DeclaredChildWait(
                            (PromotionWait) result.next(),
                            id,
                            page,
                            prune,
                            result.ready() ? start(context) : null,
                            soak),
                    new Progress(
                                    id.subject(),
                                    result.ready() ? Progress.State.WAITING : ofParent.state(),
                                    "depends on " + ofParent.subject() + ", which " + ofParent.summary(),
                                    ofParent.details(),
                                    ofParent.remedy(),
                                    null)
                            .withCode(ofParent.explanation().code()));
        }
        PollResult result = poll.apply(deploy);
        Progress progress = result.progress().get(0);
        Soak.SoakResult soaked = soak.next(progress, progress.state() == Progress.State.READY, "", "");
        return new PollResult(
                new DeclaredChildWait(parent, id, page, prune, (DeployWait) result.next(), soaked.soak()),
                soaked.progress());
    }

    private DeployWait start(PollContext context) {

        ApplicationState state = ApplicationRefresh.upToDate(id, context.client(ArgoCdClient.class));
        var goal = new DeployWait.Goal(
                SpecFingerprint.of(state.application(), ApplicationFinder.secretPaths(state.application()), List.of()),
                state.needsManualSync(),
                prune,
                true,
                false,
                SyncParameters.PLAIN.with(SyncParameters.Trait.DISPLACE_AUTO_SYNC, true));
        return DeployWait.start(id, page, goal, state.revisions());
    }
}
