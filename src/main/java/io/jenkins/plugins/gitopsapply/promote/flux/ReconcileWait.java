package io.jenkins.plugins.gitopsapply.promote.flux;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxObject;
import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Has Flux reconcile some objects, and waits until they are Ready at the revision and their workloads are healthy.
 *
 * @param pending the targets that are not ready yet
 * @param selected all targets
 * @param leftAlone the dependencies and owners that the account has no permission for
 * @param requests the last reconciliation that this run asked of each object
 */
@JsonTypeName("flux-reconcile")
record ReconcileWait(
        List<PendingObject> pending,
        List<FluxObject> selected,
        List<FluxObject> leftAlone,
        List<ReconcileRequest> requests,
        SourceHistory.GitAnswers answers)
        implements WaitCondition {

    @Override
    public List<Subject> subjects() {
        return pending.stream().map(target -> target.object().subject()).toList();
    }

    @Override
    public PollResult poll(PollContext context) {
        return poll(context, PolledObjects.RequestMode.SEND);
    }

    @Override
    public PollResult pollLast(PollContext context) {
        return poll(context, PolledObjects.RequestMode.NO_MORE);
    }

    private PollResult poll(PollContext context, PolledObjects.RequestMode mode) {
        FluxReconcile operation = context.client(FluxReconcile.class);
        ReconcileOptions options = operation.options();
        var objects = new PolledObjects(
                context.client(Kubernetes.class),
                options.request() ? mode : PolledObjects.RequestMode.NEVER,
                requests,
                name -> name.hasKind(FluxObject.HELM_RELEASE) && selected.contains(name)
                        ? options.releaseAnnotations()
                        : List.of());
        var history = new SourceHistory(operation.git(), answers, context.run());
        List<ReconcilePoll.Polled> polled = Parallel.map(pending, target -> {
            var order = new ReconcileOrder(target.object(), objects::read, leftAlone::contains);
            return new ReconcilePoll(target, order, operation, objects, history).run();
        });
        List<PendingObject> left = polled.stream()
                .filter(each -> each.progress().state() == Progress.State.WAITING)
                .map(ReconcilePoll.Polled::next)
                .toList();
        return new PollResult(
                new ReconcileWait(left, selected, leftAlone, objects.requests(), history.answers()),
                polled.stream().map(ReconcilePoll.Polled::progress).toList());
    }

    /**
     * @param heads by a source's title, the head of its branch when a run that makes no request began
     * @param accepted each revision that a source has had since it was up to date, after the source's title
     */
    record PendingObject(FluxObject object, Map<String, String> heads, Set<String> accepted) {}
}
