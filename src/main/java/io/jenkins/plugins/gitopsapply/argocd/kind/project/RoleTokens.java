package io.jenkins.plugins.gitopsapply.argocd.kind.project;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.util.List;
import java.util.Optional;

/** The tokens of a project's roles, which are no part of what a manifest declares. */
final class RoleTokens {
    private RoleTokens() {}

    /** A copy of the new spec in which each role that stays has its live tokens. */
    static JsonNode carriedOver(JsonNode liveSpec, JsonNode newSpec) {
        JsonNode spec = newSpec.deepCopy();
        for (JsonNode role : spec.path("roles")) {
            if (role instanceof ObjectNode object) {
                object.remove("jwtTokens");
                role(liveSpec, role.path("name"))
                        .map(live -> live.get("jwtTokens"))
                        .ifPresent(tokens -> object.set("jwtTokens", tokens));
            }
        }
        return spec;
    }

    /** A note for each role with tokens that the new object no longer has. */
    static List<String> revocations(JsonNode live, JsonNode object) {
        return Json.items(live.at("/spec/roles"))
                .filter(role -> !role.path("jwtTokens").isEmpty()
                        && role(object.path("spec"), role.path("name")).isEmpty())
                .map(role -> "Removing the role " + role.path("name").asText() + " revokes its tokens ("
                        + role.path("jwtTokens").size() + ").")
                .toList();
    }

    private static Optional<JsonNode> role(JsonNode spec, JsonNode name) {
        return Json.items(spec.path("roles"))
                .filter(role -> role.path("name").equals(name))
                .findFirst();
    }
}
