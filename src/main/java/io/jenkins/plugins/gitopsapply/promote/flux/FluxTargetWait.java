package io.jenkins.plugins.gitopsapply.promote.flux;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxObject;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.promote.wait.PinnedImages;
import io.jenkins.plugins.gitopsapply.promote.wait.PromotedChange;
import io.jenkins.plugins.gitopsapply.promote.wait.PromotionWait;
import io.jenkins.plugins.gitopsapply.promote.wait.Soak;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/**
 * Waits until Flux has applied a revision that has the promoted change, and the target's workloads are healthy.
 *
 * @param applier the target itself, or the Kustomization that applies it
 * @param accepted the commits that Git has shown to have the change
 * @param requests the last reconciliation that this run asked of each object
 */
@JsonTypeName("promoted-flux-object")
record FluxTargetWait(
        FluxObject target,
        FluxObject applier,
        FluxObject source,
        PromotedChange change,
        PinnedImages pinned,
        Set<String> accepted,
        List<ReconcileRequest> requests,
        Soak soak)
        implements PromotionWait {
    FluxTargetWait {
        // A stored wait may lack the key.
        pinned = requireNonNullElse(pinned, PinnedImages.NONE);
    }

    static FluxTargetWait start(
            FluxObject target,
            FluxObject applier,
            FluxObject source,
            PromotedChange change,
            PinnedImages pinned,
            Soak soak) {
        return new FluxTargetWait(target, applier, source, change, pinned, Set.of(), List.of(), soak);
    }

    FluxTargetWait with(Set<String> commits, Collection<ReconcileRequest> made, Soak next) {
        return new FluxTargetWait(
                target, applier, source, change, pinned, new TreeSet<>(commits), List.copyOf(made), next);
    }

    /** Flux has no way to stop a reconciliation that is under way. */
    @Override
    public PromotionWait forRevert(PromotedChange revert) {
        return start(target, applier, source, revert, PinnedImages.NONE, Soak.NONE);
    }

    @Override
    public PromotionWait withChange(UnaryOperator<PromotedChange> moved) {
        return start(target, applier, source, moved.apply(change), pinned, soak);
    }

    @Override
    public List<Subject> subjects() {
        return List.of(target.subject());
    }

    @Override
    public PollResult poll(PollContext context) {
        return new FluxTargetPoll(this, context, PolledObjects.RequestMode.SEND).run();
    }

    @Override
    public PollResult pollLast(PollContext context) {
        return new FluxTargetPoll(this, context, PolledObjects.RequestMode.NO_MORE).run();
    }
}
