package io.jenkins.plugins.gitopsapply.argocd.action;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.sync.ResourceId;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.Map;
import java.util.TreeMap;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * A resource that an action runs on.
 *
 * @param version of its API group
 */
@Restricted(NoExternalUse.class)
public record ActionTarget(ApplicationId application, ResourceId resource, String version) {
    Subject subject() {
        return new Subject(
                resource.kind(), resource.name(), resource.namespace().isEmpty() ? null : resource.namespace());
    }

    boolean is(String group, String kind) {
        return resource.group().equals(group) && resource.kind().equals(kind);
    }

    /** From the cluster, not from a cache. */
    JsonNode read(ArgoCdClient client) {
        JsonNode live = Json.parse(Json.text(client.findAgain("read " + subject(), route()), "/manifest"));
        if (!live.isObject()) {
            throw new Failure(
                    subject() + " or its " + application.subject() + " no longer exists.",
                    "Find out who deleted it, and sync the application.");
        }
        return live;
    }

    /** The actions of its kind, by name. Each says whether it is {@code disabled} now, and has its {@code params}. */
    Map<String, JsonNode> actions(ArgoCdClient client) {
        var actions = new TreeMap<String, JsonNode>();
        client.get("list the actions of " + subject(), route().below("actions"))
                .path("actions")
                .forEach(action -> actions.put(Json.text(action, "/name"), action));
        return actions;
    }

    /** The parameters that name it, in a query or a body. */
    ApiRoute route() {
        return application
                .route()
                .below("resource")
                .with("group", resource.group())
                .with("version", version)
                .with("kind", resource.kind())
                .with("namespace", resource.namespace())
                .with("resourceName", resource.name());
    }
}
