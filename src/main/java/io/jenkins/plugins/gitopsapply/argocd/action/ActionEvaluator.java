package io.jenkins.plugins.gitopsapply.argocd.action;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationRefresh;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Progress;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Judges a resource after an action. Its health counts only once its controller has acted on the action, and Argo CD has
 * seen the resource as it is now. It makes no call.
 *
 * @param live read before the tree
 */
record ActionEvaluator(ActionWait action, JsonNode live, ActionTree tree) {
    /** These succeed by stopping the resource, whatever health that gives. */
    private static final Set<String> STOPPING = Set.of("abort", "pause", "suspend", "terminate");

    /** These leave the resource as it is, and create a child of it. */
    private static final Set<String> CREATING = Set.of("create-job", "create-workflow");

    /** These are about one version of a Rollout. */
    private static final Set<String> FOR_ONE_VERSION =
            Set.of("resume", "promote-full", "abort", "retry", "skip-current-step");

    private static final String PROGRESSING = "Progressing";

    /**
     * Argo CD ignores a change of status that leaves the health as it was, so only a refresh makes it see that.
     *
     * @param idle whether the last refresh was long ago
     */
    boolean needsRefresh(boolean idle) {
        if (CREATING.contains(action.action())) {
            return idle;
        }
        return !awaitsController() && isOutOfDate() && (idle || !health(node()).equals(PROGRESSING));
    }

    Progress progress() {
        if (CREATING.contains(action.action())) {
            return ofChild();
        }
        Optional<Progress> superseded = superseded();
        if (superseded.isPresent()) {
            return superseded.get();
        }
        if (action.target().is("batch", "CronJob")) {
            // Its health is that of its last Job.
            return ready("has no Job to wait for after " + action.action());
        }
        String health = health(node());
        if (health.isEmpty() && !node().isMissingNode()) {
            return ready("has no health check to wait for");
        }
        if (awaitsController()) {
            return progress(
                    Progress.State.WAITING,
                    "has not been updated by its controller since " + action.action(),
                    "Check that its controller is running, or turn off waiting with " + argument("wait") + ".");
        }
        if (isOutOfDate() && !health.equals(PROGRESSING)) {
            return progress(
                    Progress.State.WAITING,
                    ApplicationRefresh.Unanswered.SUMMARY,
                    ApplicationRefresh.Unanswered.REMEDY);
        }
        String state = "is " + health + " after " + action.action() + message(node());
        if (STOPPING.contains(action.action())) {
            return health.equals(PROGRESSING) ? waiting(state) : ready(state);
        }
        return switch (health) {
            case "Healthy" -> ready(state);
            case "Degraded" -> failed(state);
            case "Suspended" ->
                rollout().map(rollout -> ofPause(rollout, state)).orElseGet(() -> ready(state));
            default -> waiting(state);
        };
    }

    private Optional<Progress> superseded() {
        Subject subject = action.target().subject();
        Long replicas = action.replicas();
        if (replicas != null && live.at("/spec/replicas").asLong(replicas) != replicas) {
            return Optional.of(Progress.superseded(
                    subject,
                    "its replicas were changed to " + Json.text(live, "/spec/replicas") + " after this run set "
                            + replicas,
                    "Change the replicas in Git or in its autoscaler instead.",
                    null));
        }
        return rollout()
                .filter(rollout -> FOR_ONE_VERSION.contains(action.action()))
                .flatMap(rollout -> !rollout.podHash().equals(action.before().podHash())
                        ? Optional.of("it is rolling out another version now")
                        : Optional.of("someone has retried it")
                                .filter(how -> action.action().equals("abort") && !rollout.aborted()))
                .map(how -> Progress.superseded(
                        subject, how, "Run the action again if it is still wanted. See " + action.page(), null));
    }

    private Progress ofPause(ArgoRollout rollout, String state) {
        if (rollout.inconclusive()) {
            return failed(state);
        }
        if (rollout.continuesByItself()) {
            return waiting(state);
        }
        return action.action().equals("promote-full")
                ? progress(Progress.State.FAILED, state, "Its spec has paused: true. Run the action resume.")
                : ready("is Suspended after " + action.action() + ", and stays paused until it is resumed");
    }

    private Progress ofChild() {
        Optional<JsonNode> created = tree.children(action.target().resource())
                .filter(child -> !action.before().children().contains(Json.text(child, "/uid")))
                .findFirst();
        if (created.isEmpty()) {
            return waiting("has no new child resource after " + action.action());
        }
        JsonNode child = created.get();
        String health = health(child);
        String state = "has created " + ApplicationState.name(child)
                + (health.isEmpty() ? "" : ", which is " + health + message(child));
        return switch (health) {
            case "", "Healthy" -> ready(state);
            case "Degraded" -> failed(state);
            default -> waiting(state);
        };
    }

    private boolean awaitsController() {
        // A controller need not update the status of what is suspended.
        boolean suspended = live.at("/spec/suspend").asBoolean();
        return (!suspended && ActionWait.hasUnobservedSpec(live))
                || action.before().hasUnansweredAnnotation(live)
                || rollout().filter(ArgoRollout::hasPendingRequest).isPresent();
    }

    /** Resource versions of one object are numbers without leading zeros, so the longer one is the later. */
    private boolean isOutOfDate() {
        return Comparator.comparingInt(String::length)
                        .thenComparing(Comparator.naturalOrder())
                        .compare(Json.text(node(), "/resourceVersion"), Json.text(live, "/metadata/resourceVersion"))
                < 0;
    }

    private Optional<ArgoRollout> rollout() {
        return ArgoRollout.of(action.target(), live);
    }

    private JsonNode node() {
        return tree.node(action.target().resource());
    }

    private static String health(JsonNode node) {
        return Json.text(node, "/health/status");
    }

    private static String message(JsonNode node) {
        String message = ApiError.tidy(Json.text(node, "/health/message"));
        return message.isEmpty() ? "" : ": " + message;
    }

    private Progress ready(String summary) {
        return progress(Progress.State.READY, summary, "");
    }

    private Progress waiting(String summary) {
        return progress(Progress.State.WAITING, summary, "See " + action.page());
    }

    private Progress failed(String summary) {
        return progress(
                Progress.State.FAILED,
                summary,
                "The action has run. Fix the cause of this state. See " + action.page());
    }

    private Progress progress(Progress.State state, String summary, String remedy) {
        return new Progress(action.target().subject(), state, summary, List.of(), remedy, null);
    }
}
