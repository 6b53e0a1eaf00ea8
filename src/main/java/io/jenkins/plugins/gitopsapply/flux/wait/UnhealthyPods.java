package io.jenkins.plugins.gitopsapply.flux.wait;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxResources;
import io.jenkins.plugins.gitopsapply.kube.Conditions;
import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds the Pods that tell why a workload is not healthy. */
final class UnhealthyPods {
    private UnhealthyPods() {}

    /** All that a workload selects. It has none without {@code matchLabels}. */
    static List<ObjectNode> selectedBy(JsonNode workload, Kubernetes kubernetes) {
        String selector = workload.at("/spec/selector/matchLabels").properties().stream()
                .map(label -> label.getKey() + "=" + label.getValue().asText())
                .collect(joining(","));
        return selector.isEmpty()
                ? List.of()
                : kubernetes.list(FluxResources.PODS.in(Json.text(workload, "/metadata/namespace")), selector);
    }

    /** The newest, since those have the new version, and replicas fail alike. */
    static Optional<ObjectNode> newest(JsonNode workload, Kubernetes kubernetes) {
        return selectedBy(workload, kubernetes).stream()
                .filter(pod -> !Conditions.holds(pod, "Ready")
                        && !Metadata.terminating(pod)
                        && !phase(pod).equals("Succeeded"))
                .max(Comparator.comparing(pod -> Json.text(pod, "/metadata/creationTimestamp")));
    }

    static String title(JsonNode pod) {
        return "Pod " + FluxResources.name(pod);
    }

    /** Why it is not scheduled, and why its containers wait. */
    static Stream<String> reasons(JsonNode pod) {
        return Stream.concat(
                        Stream.of(Conditions.named(pod, "PodScheduled")),
                        pod.path("status").findValues("waiting").stream())
                .filter(state -> state.has("reason"))
                .map(UnhealthyPods::words);
    }

    static String problem(JsonNode pod) {
        return reasons(pod).findFirst().orElse(phase(pod).equals("Failed") ? "has failed" : "is not ready");
    }

    static String words(JsonNode state) {
        return Json.text(state, "/reason") + (state.has("message") ? ": " + Json.text(state, "/message") : "");
    }

    private static String phase(JsonNode pod) {
        return Json.text(pod, "/status/phase");
    }
}
