package io.jenkins.plugins.gitopsapply.flux.wait;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxResources;
import io.jenkins.plugins.gitopsapply.kube.Conditions;
import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Waits for a Deployment, by the rules of {@code kubectl rollout status}. */
@JsonTypeName("flux-rollout")
@Restricted(NoExternalUse.class)
public record RolloutWait(Subject subject) implements WaitCondition {
    @Override
    public List<Subject> subjects() {
        return List.of(subject);
    }

    @Override
    public PollResult poll(PollContext context) {
        return new PollResult(this, progress(context.client(Kubernetes.class)));
    }

    private Progress progress(Kubernetes kubernetes) {
        String remedy = "See: kubectl -n " + subject.namespace() + " describe deployment " + subject.name();
        Optional<ObjectNode> deployment =
                kubernetes.get(FluxResources.DEPLOYMENTS.in(subject.namespace()), subject.name());
        if (deployment.isEmpty()) {
            return new Progress(
                    subject, Progress.State.FAILED, "was deleted", List.of(), "Run again to restore it.", null);
        }
        // Even a rollout that Kubernetes has given up on may be fixed by this run's Secret, so none counts as failed.
        return obstacle(deployment.get())
                .map(summary -> new Progress(
                        subject, Progress.State.WAITING, summary, reasons(deployment.get(), kubernetes), remedy, null))
                .orElseGet(() -> new Progress(subject, Progress.State.READY, "is available", List.of(), remedy, null));
    }

    private static Optional<String> obstacle(JsonNode deployment) {
        JsonNode status = deployment.path("status");
        int wanted = deployment.at("/spec/replicas").asInt();
        int updated = status.path("updatedReplicas").asInt();
        if (status.path("observedGeneration").asLong()
                < deployment.at("/metadata/generation").asLong()) {
            return Optional.of("has not begun to roll out");
        }
        if (status.path("replicas").asInt() > updated) {
            return Optional.of("still has old replicas");
        }
        int available = Math.min(updated, status.path("availableReplicas").asInt());
        return available < wanted
                ? Optional.of("has " + available + " of " + wanted + " updated replicas available")
                : Optional.empty();
    }

    /** What a workload and its Pods say of why they are not ready. */
    static List<String> reasons(JsonNode workload, Kubernetes kubernetes) {
        return Stream.concat(
                        Stream.of(
                                        Conditions.named(workload, "ReplicaFailure"),
                                        Conditions.named(workload, "Progressing"))
                                .filter(condition -> Json.text(condition, "/reason")
                                        .matches("FailedCreate|ProgressDeadlineExceeded"))
                                .map(UnhealthyPods::words),
                        UnhealthyPods.selectedBy(workload, kubernetes).stream()
                                .flatMap(pod -> UnhealthyPods.reasons(pod)
                                        .map(reason -> UnhealthyPods.title(pod) + ": " + reason)))
                .toList();
    }
}
