package io.jenkins.plugins.gitopsapply.promote.flux;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxObject;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxStatus;
import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * A reconciliation that a run has asked for.
 *
 * @param token the time of asking
 * @param earlierAttempt the revision that a Kustomization had last attempted by then
 */
record ReconcileRequest(FluxObject object, String token, String earlierAttempt) {
    private static final Duration PAUSE = Duration.ofSeconds(5);

    /** @param options further annotations, which count only while they have the request's own value */
    static ReconcileRequest send(FluxObject object, JsonNode read, List<String> options, Kubernetes kubernetes) {
        String token = Instant.now().toString();
        ObjectNode patch = FluxStatus.request(token);
        options.forEach(annotation -> patch.withObject("/metadata/annotations").put(annotation, token));
        kubernetes.patch(object.resource(), object.name(), patch);
        return new ReconcileRequest(object, token, Json.text(read, "/status/lastAttemptedRevision"));
    }

    boolean hasAnswerIn(JsonNode read) {
        return FluxStatus.hasHandled(read, token) && FluxStatus.isObserved(read);
    }

    boolean mayBeRepeated(JsonNode read) {
        return hasAnswerIn(read) && Instant.parse(token).plus(PAUSE).isBefore(Instant.now());
    }
}
