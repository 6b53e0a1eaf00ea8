package io.jenkins.plugins.gitopsapply.promote.flux;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxStatus;
import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import java.time.Duration;
import java.time.Instant;

/**
 * A reconciliation that a run has asked for.
 *
 * @param token the time of asking
 * @param earlierAttempt the revision that a Kustomization had last attempted by then
 */
record ReconcileRequest(FluxObject object, String token, String earlierAttempt) {
    private static final Duration PAUSE = Duration.ofSeconds(5);

    static ReconcileRequest send(FluxObject object, JsonNode read, Kubernetes kubernetes) {
        String token = Instant.now().toString();
        kubernetes.patch(object.resource(), object.name(), FluxStatus.request(token));
        return new ReconcileRequest(object, token, Json.text(read, "/status/lastAttemptedRevision"));
    }

    boolean hasAnswerIn(JsonNode read) {
        return FluxStatus.hasHandled(read, token) && FluxStatus.isObserved(read);
    }

    boolean mayBeRepeated(JsonNode read) {
        return hasAnswerIn(read) && Instant.parse(token).plus(PAUSE).isBefore(Instant.now());
    }
}
