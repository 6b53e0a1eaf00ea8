package io.jenkins.plugins.gitopsapply.argocd.action;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Reads a live Rollout of Argo Rollouts. Most of its actions write only to its status, so its generation does not show
 * that its phase, which Argo CD reports as its health, is out of date.
 */
record ArgoRollout(JsonNode live) {
    static Optional<ArgoRollout> of(ActionTarget target, JsonNode live) {
        return target.is("argoproj.io", "Rollout") ? Optional.of(new ArgoRollout(live)) : Optional.empty();
    }

    /** Whether the controller has yet to act on a resume, an abort, a retry or a full promotion. */
    boolean hasPendingRequest() {
        return (flag("controllerPause") && pauseReasons().isEmpty())
                || aborted() != status().hasNonNull("abortedAt")
                || (flag("promoteFull") && (aborted() || !pauseReasons().isEmpty()));
    }

    /** Whether an action that is not offered has nothing left to do. */
    boolean alreadyHad(String action) {
        return switch (action) {
            case "abort" -> aborted();
            case "promote-full" -> podHash().equals(Json.text(status(), "/stableRS"));
            default -> false;
        };
    }

    /** Whether it is paused and will go on without a person, or is still restarting its Pods. */
    boolean continuesByItself() {
        if (!Json.text(live, "/spec/restartAt").equals(Json.text(status(), "/restartedAt"))
                && live.at("/spec/restartAt").isTextual()) {
            return true;
        }
        JsonNode blueGreen = live.at("/spec/strategy/blueGreen");
        boolean timed = live.at("/spec/strategy/canary/steps")
                        .path(status().path("currentStepIndex").asInt())
                        .path("pause")
                        .has("duration")
                || (blueGreen.path("autoPromotionSeconds").asInt() > 0
                        && blueGreen.path("autoPromotionEnabled").asBoolean(true));
        return !live.at("/spec/paused").asBoolean() && (pauseReasons().isEmpty() || timed);
    }

    boolean inconclusive() {
        return pauseReasons().stream().anyMatch(reason -> reason.startsWith("Inconclusive"));
    }

    /** Names the version that it is rolling out. */
    String podHash() {
        return Json.text(status(), "/currentPodHash");
    }

    /** Which version is how far along, so that an approval holds for no other. */
    ObjectNode position() {
        ObjectNode position = Json.object();
        Stream.of("currentPodHash", "currentStepIndex")
                .filter(status()::has)
                .forEach(key -> position.set(key, status().path(key)));
        return position;
    }

    boolean aborted() {
        return flag("abort");
    }

    private List<String> pauseReasons() {
        return Json.items(status().path("pauseConditions"))
                .map(condition -> Json.text(condition, "/reason"))
                .toList();
    }

    private boolean flag(String name) {
        return status().path(name).asBoolean();
    }

    private JsonNode status() {
        return live.path("status");
    }
}
