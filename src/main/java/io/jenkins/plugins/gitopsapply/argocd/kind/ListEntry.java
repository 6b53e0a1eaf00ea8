package io.jenkins.plugins.gitopsapply.argocd.kind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * A declared object of a {@link ListedKind}, beside its live counterpart.
 *
 * @param live the spec that the server lists; a missing node where it lists none
 */
@Restricted(NoExternalUse.class)
public record ListEntry(Document document, Subject subject, JsonNode live, PlanningContext planning) {
    public ObjectNode spec() {
        return document.tree().withObjectProperty("spec");
    }

    public boolean exists() {
        return !live.isMissingNode();
    }

    ListEntry over(JsonNode other) {
        return new ListEntry(document, subject, other, planning);
    }

    public JsonNode send(String method, ApiRoute route, JsonNode body) {
        return planning.client().send((exists() ? "update " : "create ") + subject, method, route, body);
    }

    public void delete(ApiRoute route) {
        planning.client().delete("delete " + subject, route);
    }
}
