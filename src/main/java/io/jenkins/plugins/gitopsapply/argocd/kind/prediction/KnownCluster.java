package io.jenkins.plugins.gitopsapply.argocd.kind.prediction;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.util.List;

/**
 * A cluster, as far as a project's rules look at it.
 *
 * @param project the one that it is scoped to; empty for none
 */
record KnownCluster(String server, String name, String project, List<String> namespaces) {
    static KnownCluster of(String server, JsonNode fields) {
        return new KnownCluster(
                server,
                Json.text(fields, "/name"),
                Json.text(fields, "/project"),
                Json.strings(fields.path("namespaces")));
    }

    /** What an Application's destination alone tells of its cluster. */
    static KnownCluster ofDestination(JsonNode destination) {
        return of(Json.text(destination, "/server").replaceFirst("/+$", ""), destination);
    }
}
