package io.jenkins.plugins.gitopsapply.argocd.sync;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import java.util.List;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * An Application's latest sync, whoever started it.
 *
 * @param requested the operation that is queued or running, if any
 * @param state the controller's status of the last one that it started
 */
@Restricted(NoExternalUse.class)
public record OperationState(JsonNode requested, JsonNode state) {
    /** Operations have no id, so the plugin's carry one among their infos. */
    public static final String RUN_INFO = "GitOps Apply run";

    private static final int MOST_NAMED = 20;

    public boolean busy() {
        return requested.isObject() || running();
    }

    public boolean running() {
        return phase().equals("Running") || phase().equals("Terminating");
    }

    /** Whether one is requested, and the controller has not reported on it yet. */
    boolean silent() {
        return busy() && (!running() || message().isEmpty());
    }

    boolean succeeded() {
        return !busy() && phase().equals("Succeeded");
    }

    /** Whether it has applied all resources, so that they are live even if it has failed. */
    boolean reachedPostSync() {
        return Json.items(state().at("/syncResult/resources"))
                .anyMatch(result -> Json.text(result, "/syncPhase").equals("PostSync"));
    }

    public boolean failed() {
        return !busy() && (phase().equals("Failed") || phase().equals("Error"));
    }

    boolean terminated() {
        return phase().equals("Terminating") || (failed() && message().startsWith("Operation terminated"));
    }

    /** Whether an attempt has failed and the controller means to try again. */
    public boolean retrying() {
        return phase().equals("Running") && state.path("retryCount").asInt() > 0;
    }

    /** Whether auto-sync is syncing something other than these sources at these commits. */
    public boolean automatedForOther(List<JsonNode> sources, List<String> revisions) {
        return phase().equals("Running") && automated() && state.has("syncResult") && !covers(sources, revisions);
    }

    public boolean automated() {
        return operation().at("/initiatedBy/automated").asBoolean();
    }

    public boolean dryRun() {
        return operation().at("/sync/dryRun").asBoolean();
    }

    /** Such a sync is retried only if someone has asked for that. */
    boolean startedByHand() {
        return operation().path("initiatedBy").has("username") && !automated();
    }

    public boolean startedBy(String run) {
        return Json.items(operation().path("info"))
                .anyMatch(info -> Json.text(info, "/value").equals(run));
    }

    /** Whether it is a real sync of every resource. A self-heal lists the ones that it repairs. */
    boolean whole() {
        JsonNode sync = operation().path("sync");
        return sync.isObject() && sync.path("resources").isEmpty() && !dryRun();
    }

    public boolean covers(List<JsonNode> sources, List<String> revisions) {
        return !dryRun()
                && ApplicationState.isOf(state.path("syncResult"), sources)
                && revisions().equals(revisions);
    }

    public List<String> revisions() {
        List<String> result = ApplicationState.revisions(state.path("syncResult"));
        return requested.isObject() || result.isEmpty()
                ? ApplicationState.revisions(operation().path("sync"))
                : result;
    }

    public boolean prunes() {
        return operation().at("/sync/prune").asBoolean();
    }

    /** Whether it would have pruned a resource, but for the option Prune=false. */
    public boolean skippedPruning(JsonNode resource) {
        return Json.items(state.at("/syncResult/resources"))
                .anyMatch(result -> ResourceId.of(result).equals(ResourceId.of(resource))
                        && Json.text(result, "/message").equals("ignored (no prune)"));
    }

    String finishedAt() {
        return Json.text(state, "/finishedAt");
    }

    public String message() {
        return ApiError.tidy(Json.text(state, "/message"));
    }

    /** The hooks and resources that failed. The operation's own message rarely names them. */
    public List<String> failures() {
        return Json.items(state.at("/syncResult/resources"))
                .filter(resource -> Json.text(resource, "/status").equals("SyncFailed")
                        || Json.text(resource, "/hookPhase").matches("Failed|Error"))
                .map(resource -> title(resource) + ": " + ApiError.tidy(Json.text(resource, "/message")))
                .limit(MOST_NAMED)
                .toList();
    }

    /** Names an entry of a sync's result, such as "Job shop/migrate (PreSync hook)". */
    public static String title(JsonNode result) {
        return ApplicationState.name(result)
                + (result.has("hookType") ? " (" + Json.text(result, "/hookType") + " hook)" : "");
    }

    private JsonNode operation() {
        return requested.isObject() ? requested : state.path("operation");
    }

    private String phase() {
        return Json.text(state, "/phase");
    }
}
