package io.jenkins.plugins.gitopsapply.argocd.sync;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdAnnotations;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import java.util.List;
import java.util.Optional;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Reads an ApplicationSet, and finds its Applications. */
@Restricted(NoExternalUse.class)
public record ApplicationSetState(JsonNode set) {
    public static ApiRoute route(String name, String namespace) {
        return ApiRoute.to("applicationsets", name).with("appsetNamespace", namespace);
    }

    /** The name of the set that owns an Application. */
    public static Optional<String> parentOf(JsonNode application) {
        return Json.items(application.at("/metadata/ownerReferences"))
                .filter(owner -> Json.text(owner, "/kind").equals(ArgoCdCrds.APPLICATION_SET))
                .map(owner -> Json.text(owner, "/name"))
                .findFirst();
    }

    public boolean owns(JsonNode application) {
        return parentOf(application).equals(Optional.of(Json.text(set, "/metadata/name")))
                && application.at("/metadata/namespace").equals(set.at("/metadata/namespace"));
    }

    /** Those that it owns now. The list in its status lags, and is cut short. */
    public List<JsonNode> children(ArgoCdClient client) {
        // One that it may not update or delete can have stayed in an earlier project.
        boolean oneProject = mayUpdate()
                && mayDelete()
                && !hasTemplatedProject()
                && set.at("/spec/generators").findValuesAsText("project").stream()
                        .allMatch(String::isEmpty);
        ApiRoute route = ApiRoute.to("applications")
                .with("projects", oneProject ? Json.text(set, "/spec/template/spec/project") : "");
        return Json.items(client.get("list applications", route).path("items"))
                .filter(this::owns)
                .toList();
    }

    public boolean mayUpdate() {
        return !policy().matches("create-only|create-delete");
    }

    public boolean mayDelete() {
        return !policy().matches("create-only|create-update");
    }

    private String policy() {
        return Json.text(set, "/spec/syncPolicy/applicationsSync");
    }

    /** Whether its controller starts the syncs, step by step, in place of auto-sync. */
    public boolean rolling() {
        return Json.text(set, "/spec/strategy/type").equals("RollingSync");
    }

    /** Whether the API server refuses to save it, or to generate from it. */
    public boolean hasTemplatedProject() {
        return Json.text(set, "/spec/template/spec/project").contains("{{");
    }

    public boolean generated() {
        return !set.at("/metadata/annotations").has(ArgoCdAnnotations.SET_REFRESH)
                && !set.at("/status/conditions").isEmpty();
    }

    /** Why it could not generate, the last time that it tried; empty if it could. */
    public String error() {
        return Json.items(set.at("/status/conditions"))
                .filter(condition -> Json.text(condition, "/type").equals("ErrorOccurred")
                        && Json.text(condition, "/status").equals("True"))
                .map(condition -> ApiError.tidy(Json.text(condition, "/message")))
                .collect(joining("; "));
    }
}
