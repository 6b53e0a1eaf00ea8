package io.jenkins.plugins.gitopsapply.argocd.sync;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationConditions;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Reads an Application's status, most of which may describe an earlier spec or commit. */
@Restricted(NoExternalUse.class)
public record ApplicationState(JsonNode application) {
    private static final int MOST_NAMED = 20;
    private static final Pattern STALLED =
            Pattern.compile("exceeded its progress deadline|^ProgressDeadlineExceeded|^RolloutAborted");

    /** Such as "Deployment shop/web". */
    public static String name(JsonNode resource) {
        String namespace = Json.text(resource, "/namespace");
        return Json.text(resource, "/kind") + " " + (namespace.isEmpty() ? "" : namespace + "/")
                + Json.text(resource, "/name");
    }

    /** The normalized sources of a spec, a comparison, an operation or a history entry. */
    public static List<JsonNode> sources(JsonNode node) {
        JsonNode hydrator = node.path("sourceHydrator");
        if (!node.path("sources").isEmpty()) {
            return Json.items(node.path("sources"))
                    .<JsonNode>map(SpecNormalizer::withoutZeros)
                    .toList();
        }
        JsonNode source = hydrator.isObject()
                ? Json.object()
                        .put(
                                "repoURL",
                                Stream.of("/syncSource/repoURL", "/drySource/repoURL")
                                        .map(pointer -> Json.text(hydrator, pointer))
                                        .filter(url -> !url.isEmpty())
                                        .findFirst()
                                        .orElse(""))
                        .put("path", Json.text(hydrator, "/syncSource/path"))
                        .put("targetRevision", Json.text(hydrator, "/syncSource/targetBranch"))
                : node.path("source");
        return List.of(SpecNormalizer.withoutZeros(source));
    }

    /** The original nodes of a spec's sources, to be changed in place. */
    public static List<ObjectNode> writtenSources(JsonNode spec) {
        Stream<JsonNode> sources =
                spec.path("sources").isEmpty() ? Stream.of(spec.path("source")) : Json.items(spec.path("sources"));
        return sources.filter(JsonNode::isObject).map(ObjectNode.class::cast).toList();
    }

    public static List<JsonNode> withoutRevisions(List<JsonNode> sources) {
        return sources.stream()
                .<JsonNode>map(source -> source.<ObjectNode>deepCopy().without("targetRevision"))
                .toList();
    }

    /** Whether a sync's result or a history entry is of these sources, at whatever commits. */
    static boolean isOf(JsonNode record, List<JsonNode> sources) {
        return RecordedSources.sameButForRevisions(sources(record), sources);
    }

    /** One for each source, or none. */
    public static List<String> revisions(JsonNode node) {
        List<String> several = Json.strings(node.path("revisions"));
        return !several.isEmpty()
                ? several
                : Stream.of(Json.text(node, "/revision"))
                        .filter(one -> !one.isEmpty())
                        .toList();
    }

    public List<JsonNode> sources() {
        return sources(application.path("spec"));
    }

    List<String> targetRevisions() {
        return sources().stream()
                .map(source -> Json.text(source, "/targetRevision"))
                .toList();
    }

    /** The commits that the controller last compared against. */
    public List<String> revisions() {
        return revisions(application.at("/status/sync"));
    }

    public String sync() {
        return application.at("/status/sync/status").asText("Unknown");
    }

    public String health() {
        return application.at("/status/health/status").asText("Unknown");
    }

    /** Whether it is Synced although its last sync of these sources, at whatever commit, has failed. */
    public boolean syncedDespiteFailure() {
        OperationState last = operation();
        return synced() && last.failed() && last.covers(sources(), last.revisions());
    }

    /** Whether that sync has applied all resources, and a PostSync hook has failed. No sync follows for a commit that renders nothing new. */
    public boolean failedInPostSync() {
        return syncedDespiteFailure() && operation().reachedPostSync();
    }

    public boolean synced() {
        return sync().equals("Synced");
    }

    /**
     * Whether only a refresh may get it any further. The controller can lose a sync that is requested just as it finishes
     * a comparison. And it does not compare again when a CRD, which it does not track, appears or becomes established.
     */
    public boolean mayBeStuck() {
        boolean hasCrd =
                resources().anyMatch(resource -> Json.text(resource, "/kind").equals("CustomResourceDefinition"));
        return operation().silent() || (hasCrd && operation().succeeded() && !(synced() && health().equals("Healthy")));
    }

    public boolean automated() {
        JsonNode automated = application.at("/spec/syncPolicy/automated");
        return automated.isObject() && automated.path("enabled").asBoolean(true);
    }

    /** Whether only a sync by hand can complete it. A failed hook leaves it Synced. */
    public boolean needsManualSync() {
        return !automated() && (!synced() || operation().failed());
    }

    public boolean prunesAutomatically() {
        return automated() && application.at("/spec/syncPolicy/automated/prune").asBoolean();
    }

    /** Whether its source has no resource left, so that pruning would delete all that it has. */
    boolean emptied() {
        return !needingPrune().isEmpty() && resources().allMatch(ApplicationState::leftover);
    }

    /** Whether auto-sync, which prunes, refuses to. */
    public boolean guardedAgainstEmptying() {
        return prunesAutomatically()
                && emptied()
                && !application.at("/spec/syncPolicy/automated/allowEmpty").asBoolean();
    }

    /** Whether the user has asked for retries. Auto-sync has five of its own, which only delay the failure. */
    public boolean declaresRetries() {
        return application.at("/spec/syncPolicy/retry/limit").asLong() != 0
                || operation().startedByHand();
    }

    public OperationState operation() {
        return new OperationState(application.path("operation"), application.at("/status/operationState"));
    }

    /** Whether the status is about this spec, and no older than the last operation. */
    public boolean current() {
        JsonNode compared = application.at("/status/sync/comparedTo");
        JsonNode destination = application.at("/spec/destination");
        // Both times are in UTC and of one length, so they sort as text.
        return RecordedSources.same(sources(compared), sources())
                && Json.keys(destination).stream()
                        .allMatch(key ->
                                Json.text(destination, "/" + key).equals(Json.text(compared, "/destination/" + key)))
                && Json.text(application, "/status/reconciledAt")
                                .compareTo(operation().finishedAt())
                        >= 0;
    }

    /** Whether the last sync of the whole application succeeded, with this spec's sources at these commits. */
    public boolean deployed(List<String> revisions) {
        OperationState last = operation();
        if (last.whole()) {
            return last.succeeded() && last.covers(sources(), revisions);
        }
        return isOf(newestEntry(), sources()) && revisions(newestEntry()).equals(revisions);
    }

    /** The commits of the newest entry of its history; none if it has none. */
    public List<String> lastDeployed() {
        return revisions(newestEntry());
    }

    /** The commits whose hooks last ran to success. Where its sources have changed since, those that it is compared with. */
    public List<String> released() {
        return isOf(newestEntry(), sources()) ? lastDeployed() : revisions();
    }

    /** Missing where its history is empty. */
    public JsonNode newestEntry() {
        JsonNode history = application.at("/status/history");
        return history.path(history.size() - 1);
    }

    /** Why the controller cannot compare it at all. */
    public List<String> errors() {
        return ApplicationConditions.errors(application);
    }

    /** A hook is marked for pruning too, but has no sync status and is never pruned. */
    public List<String> needingPrune() {
        return leftovers().map(ApplicationState::name).limit(MOST_NAMED).toList();
    }

    public Stream<JsonNode> leftovers() {
        return resources().filter(ApplicationState::outOfSync).filter(ApplicationState::leftover);
    }

    /** The rollouts that Kubernetes or Argo Rollouts has given up on, among those that a sync was about. */
    public List<String> stalled(SyncParameters parameters) {
        // A resource's health comes from a cache of its own, and may be older than the application's.
        return resources()
                .filter(resource -> health().equals("Degraded")
                        && parameters.selects(resource)
                        && (parameters.revision() != null || !outOfSync(resource)))
                .filter(resource ->
                        STALLED.matcher(Json.text(resource, "/health/message")).find())
                .flatMap(ApplicationState::problem)
                .limit(MOST_NAMED)
                .toList();
    }

    /** The status does not say which leftovers Argo CD is told to ignore, so they are the cause only if nothing else is OutOfSync. */
    public boolean outOfSyncForLeftoversAlone() {
        return !synced()
                && !needingPrune().isEmpty()
                && resources().filter(ApplicationState::outOfSync).allMatch(ApplicationState::leftover);
    }

    public static boolean leftover(JsonNode resource) {
        return resource.path("requiresPruning").asBoolean();
    }

    private static boolean outOfSync(JsonNode resource) {
        return Json.text(resource, "/status").equals("OutOfSync");
    }

    /** Such as a Rollout at a pause, by name. */
    public List<String> suspended() {
        return resources()
                .filter(resource -> Json.text(resource, "/health/status").equals("Suspended") && !outOfSync(resource))
                .map(ApplicationState::name)
                .limit(MOST_NAMED)
                .toList();
    }

    /** The resources that are not ready, each with the reason. */
    public List<String> unready() {
        return Stream.concat(
                        ApplicationConditions.messages(application, "SyncError").stream(),
                        resources().flatMap(ApplicationState::problem))
                .limit(MOST_NAMED)
                .toList();
    }

    /** After a partial sync, the resources that it was about and that are not ready, each with the reason. */
    public List<String> unready(SyncParameters parameters) {
        // The status compares with the spec's revision, so after another one only health means anything.
        boolean otherRevision = parameters.revision() != null;
        return resources()
                .filter(parameters::selects)
                .filter(resource ->
                        !otherRevision || !Json.text(resource, "/health/status").matches("|Healthy|Missing"))
                .flatMap(ApplicationState::problem)
                .limit(MOST_NAMED)
                .toList();
    }

    /** Such as "Degraded: exceeded its progress deadline". */
    public static String describeHealth(JsonNode resource) {
        String message = ApiError.tidy(Json.text(resource, "/health/message"));
        return Json.text(resource, "/health/status") + (message.isEmpty() ? "" : ": " + message);
    }

    private static Stream<String> problem(JsonNode resource) {
        if (!Json.text(resource, "/health/status").matches("|Healthy")) {
            return Stream.of(name(resource) + ": " + describeHealth(resource));
        }
        return outOfSync(resource) ? Stream.of(name(resource) + ": OutOfSync") : Stream.empty();
    }

    public Stream<JsonNode> resources() {
        return Json.items(application.at("/status/resources"));
    }

    /** Without those that are to be pruned. */
    public Stream<JsonNode> managedApplicationsAndSets() {
        return resources()
                .filter(resource -> Json.text(resource, "/group").equals("argoproj.io")
                        && Set.of(ArgoCdCrds.APPLICATION, ArgoCdCrds.APPLICATION_SET)
                                .contains(Json.text(resource, "/kind"))
                        && !leftover(resource));
    }
}
