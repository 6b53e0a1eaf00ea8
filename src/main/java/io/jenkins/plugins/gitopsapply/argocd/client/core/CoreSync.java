package io.jenkins.plugins.gitopsapply.argocd.client.core;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationConditions;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import java.util.List;
import java.util.stream.Stream;

/** Turns a request to sync into the {@code operation} that Argo CD's controller carries out. */
record CoreSync(CoreCall call, String user) {
    /** Fails with the API server's messages, which callers recognize. */
    void checkIdle(JsonNode application) {
        if (Metadata.terminating(application)) {
            throw call.refused("application is deleting");
        }
        if (application.hasNonNull("operation")) {
            throw call.refused("another operation is already in progress");
        }
    }

    /** @param application just compared, so that its status names the commits */
    ObjectNode operation(JsonNode application) {
        JsonNode request = call.body();
        JsonNode policy = application.at("/spec/syncPolicy");
        ObjectNode operation = Json.object();
        operation.putObject("initiatedBy").put("username", user);
        ObjectNode sync = operation
                .putObject("sync")
                .put("prune", request.path("prune").asBoolean())
                .put("dryRun", request.path("dryRun").asBoolean());
        setFirst(operation, "info", request.path("infos"));
        setFirst(operation, "retry", request.path("retryStrategy"), policy.path("retry"));
        setFirst(sync, "syncOptions", request.at("/syncOptions/items"), policy.path("syncOptions"));
        setFirst(sync, "syncStrategy", request.path("strategy"));
        setFirst(sync, "resources", request.path("resources"));

        JsonNode sources = application.at("/spec/sources");
        if (sources.isEmpty()) {
            sync.put(
                    "revision",
                    revision(
                            application,
                            "/spec/source",
                            Json.text(request, "/revision"),
                            Json.text(application, "/status/sync/revision")));
        }
        List<String> positions = Json.strings(request.path("sourcePositions"));
        for (int i = 0; i < sources.size(); i++) {
            String asked = request.path("revisions")
                    .path(positions.indexOf(Integer.toString(i + 1)))
                    .asText();
            sync.withArrayProperty("revisions")
                    .add(revision(
                            application,
                            "/spec/sources/" + i,
                            asked,
                            Json.text(application, "/status/sync/revisions/" + i)));
        }
        return operation;
    }

    private String revision(JsonNode application, String source, String asked, String compared) {
        if (asked.isEmpty() || asked.equals(Json.text(application, source + "/targetRevision"))) {
            List<String> errors = ApplicationConditions.errors(application);
            if (!errors.isEmpty()) {
                throw call.refused(errors.get(0));
            }
            return compared;
        }
        JsonNode automated = application.at("/spec/syncPolicy/automated");
        if (automated.isObject()
                && automated.path("enabled").asBoolean(true)
                && !call.body().path("dryRun").asBoolean()) {
            throw call.refused("Cannot sync to " + asked + ": auto-sync currently set to "
                    + Json.text(application, source + "/targetRevision"));
        }
        if (!Revisions.isCommit(asked)
                && Json.text(application, source + "/chart").isEmpty()) {
            throw call.needsServer("\"" + asked + "\" is not a whole commit id, and looking it up");
        }
        return asked;
    }

    private static void setFirst(ObjectNode target, String key, JsonNode... candidates) {
        Stream.of(candidates).filter(JsonNode::isContainerNode).findFirst().ifPresent(value -> target.set(key, value));
    }
}
