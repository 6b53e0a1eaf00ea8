package io.jenkins.plugins.gitopsapply.flux.wait;

import static java.util.stream.Collectors.joining;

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
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Waits for a Deployment, by the rules of {@code kubectl rollout status}. */
@JsonTypeName("flux-rollout")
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
                        subject,
                        Progress.State.WAITING,
                        summary,
                        reasons(subject, deployment.get(), kubernetes),
                        remedy,
                        null))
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
    public static List<String> reasons(Subject subject, JsonNode deployment, Kubernetes kubernetes) {
        String selector = deployment.at("/spec/selector/matchLabels").properties().stream()
                .map(label -> label.getKey() + "=" + label.getValue().asText())
                .collect(joining(","));
        var reasons = new ArrayList<String>();
        Stream.of(Conditions.named(deployment, "ReplicaFailure"), Conditions.named(deployment, "Progressing"))
                .filter(condition -> Json.text(condition, "/reason").matches("FailedCreate|ProgressDeadlineExceeded"))
                .forEach(condition -> reasons.add(words(condition)));
        for (JsonNode pod : kubernetes.list(FluxResources.PODS.in(subject.namespace()), selector)) {
            Stream.concat(
                            Stream.of(Conditions.named(pod, "PodScheduled")),
                            pod.path("status").findValues("waiting").stream())
                    .filter(state -> state.has("reason"))
                    .forEach(state -> reasons.add("Pod " + FluxResources.name(pod) + ": " + words(state)));
        }
        return reasons;
    }

    private static String words(JsonNode state) {
        return Json.text(state, "/reason") + (state.has("message") ? ": " + Json.text(state, "/message") : "");
    }
}
