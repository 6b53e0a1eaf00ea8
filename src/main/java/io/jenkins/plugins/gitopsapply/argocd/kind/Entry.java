package io.jenkins.plugins.gitopsapply.argocd.kind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.argocd.client.Route;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.plan.Subject;

/**
 * A declared object of a {@link ListedKind}, beside its live counterpart.
 *
 * @param live the spec that the server lists; a missing node where it lists none
 */
record Entry(Document document, Subject subject, JsonNode live, Planning planning) {
    ObjectNode spec() {
        return document.tree().withObjectProperty("spec");
    }

    boolean exists() {
        return !live.isMissingNode();
    }

    Entry over(JsonNode other) {
        return new Entry(document, subject, other, planning);
    }

    JsonNode send(String method, Route route, JsonNode body) {
        return planning.client().send((exists() ? "update " : "create ") + subject, method, route, body);
    }

    void delete(Route route) {
        planning.client().delete("delete " + subject, route);
    }
}
