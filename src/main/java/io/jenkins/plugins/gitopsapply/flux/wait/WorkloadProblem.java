package io.jenkins.plugins.gitopsapply.flux.wait;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxResources;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxStatus;
import io.jenkins.plugins.gitopsapply.kube.Conditions;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.Optional;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Why a workload is not healthy, by the rules of {@code kubectl rollout status} and of Flux's own health checks.
 *
 * @param state continues a sentence that starts with the workload
 * @param isFinal whether its controller has given up
 */
@Restricted(NoExternalUse.class)
public record WorkloadProblem(Subject workload, String state, boolean isFinal) {
    public static Optional<WorkloadProblem> of(JsonNode object) {
        Subject subject = FluxResources.subject(Json.text(object, "/kind"), object);
        boolean builtIn = !Json.text(object, "/apiVersion").contains(".");
        JsonNode observed = object.at("/status/observedGeneration");
        boolean tracksGeneration = builtIn
                ? Json.text(object, "/apiVersion").startsWith("apps/")
                : observed.asText().matches("-?\\d+");
        if (tracksGeneration
                && observed.asLong() < object.at("/metadata/generation").asLong()
                && !(!builtIn && FluxStatus.isObserved(object))) {
            return Optional.of(new WorkloadProblem(subject, "has not begun to roll out", false));
        }
        return failure(object, builtIn)
                .map(state -> new WorkloadProblem(subject, state, true))
                .or(() -> (builtIn ? unfinished(object) : unready(object))
                        .map(state -> new WorkloadProblem(subject, state, false)));
    }

    private static Optional<String> failure(JsonNode object, boolean builtIn) {
        if (Json.text(Conditions.named(object, "Progressing"), "/reason").equals("ProgressDeadlineExceeded")) {
            return Optional.of("has exceeded its progress deadline");
        }
        String condition = builtIn ? "Failed" : "Stalled";
        if (Conditions.holds(object, condition)) {
            return Optional.of("has failed: " + Json.text(Conditions.named(object, condition), "/message"));
        }
        // Pods and Argo Rollouts say it with their phase.
        return Json.text(object, "/status/phase").matches("Failed|Degraded")
                ? Optional.of("has failed: " + Json.text(object, "/status/message"))
                : Optional.empty();
    }

    private static Optional<String> unfinished(JsonNode object) {
        JsonNode status = object.path("status");
        int replicas = object.at("/spec/replicas").asInt();
        int updated = status.path("updatedReplicas").asInt();
        // With OnDelete, Pods are replaced only when someone deletes them.
        boolean rolling = !Json.text(object, "/spec/updateStrategy/type").equals("OnDelete");
        return switch (Json.text(object, "/kind")) {
            case "Deployment" ->
                fewer(
                                Math.min(
                                        updated,
                                        status.path("availableReplicas").asInt()),
                                replicas,
                                "updated replicas available")
                        .or(() -> status.path("replicas").asInt() > updated
                                ? Optional.of("still has old replicas")
                                : Optional.empty());
            case "StatefulSet" ->
                fewer(
                                updated,
                                rolling
                                        ? replicas
                                                - object.at("/spec/updateStrategy/rollingUpdate/partition")
                                                        .asInt()
                                        : 0,
                                "replicas updated")
                        .or(() -> fewer(status.path("readyReplicas").asInt(), replicas, "replicas ready"));
            case "DaemonSet" -> {
                int desired = status.path("desiredNumberScheduled").asInt();
                yield fewer(status.path("updatedNumberScheduled").asInt(), rolling ? desired : 0, "Pods updated")
                        .or(() -> fewer(status.path("numberAvailable").asInt(), desired, "Pods available"));
            }
            case "ReplicaSet" -> fewer(status.path("availableReplicas").asInt(), replicas, "replicas available");
            case "Job" ->
                Conditions.holds(object, "Complete")
                                || object.at("/spec/suspend").asBoolean()
                        ? Optional.empty()
                        : Optional.of("has not completed");
            case "Pod" ->
                Conditions.holds(object, "Ready") || Json.text(status, "/phase").equals("Succeeded")
                        ? Optional.empty()
                        : Optional.of("is not ready");
            default -> Optional.empty();
        };
    }

    private static Optional<String> unready(JsonNode object) {
        String phase = Json.text(object, "/status/phase");
        if (phase.matches("Progressing|Paused")) {
            return Optional.of("is " + phase);
        }
        boolean ready = Conditions.named(object, "Ready").isMissingNode() || Conditions.holds(object, "Ready");
        return ready && !Conditions.holds(object, "Reconciling")
                ? Optional.empty()
                : Optional.of("is not Ready: " + FluxStatus.message(object));
    }

    private static Optional<String> fewer(int actual, int wanted, String what) {
        return actual < wanted ? Optional.of("has " + actual + " of " + wanted + " " + what) : Optional.empty();
    }

    @Override
    public String toString() {
        return workload + " " + state;
    }
}
