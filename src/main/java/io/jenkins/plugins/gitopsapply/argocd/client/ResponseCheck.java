package io.jenkins.plugins.gitopsapply.argocd.client;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Tells Argo CD's answer to a route from a gateway's, which can be HTTP 200 and JSON too. */
final class ResponseCheck {
    private static final Set<String> OBJECTS = Set.of("projects", "applications", "applicationsets");

    /** The key of the answer, by the last segment of a route below an object. */
    private static final Map<String, String> BELOW_OBJECT = Map.of("token", "token", "managed-resources", "items");

    private static final Map<String, String> IDENTITY =
            Map.of("clusters", "server", "repositories", "repo", "repocreds", "url");

    private ResponseCheck() {}

    static Predicate<JsonNode> of(String method, ApiRoute route, JsonNode body) {
        List<String> path = route.segments();
        String collection = path.get(0);
        String last = path.get(path.size() - 1);
        if (method.equals("DELETE")) {
            return emptyOr("items");
        }
        if (path.equals(List.of("settings"))) {
            return emptyOr("appLabelKey");
        }
        if (path.equals(List.of("session", "userinfo"))) {
            return emptyOr("loggedIn");
        }
        if (path.size() == 1 && (method.equals("GET") || collection.equals("certificates"))) {
            return has("items");
        }
        if (collection.equals("account")) {
            return has(path.size() == 2 ? "name" : path.get(1).equals("can-i") ? "value" : "token");
        }
        if (!OBJECTS.contains(collection)) {
            return path.size() <= 2 && IDENTITY.containsKey(collection)
                    ? has(requireNonNull(IDENTITY.get(collection)))
                    : answer -> true;
        }
        if (path.size() == 1) {
            return named(Json.text(body.has("project") ? body.path("project") : body, "/metadata/name"));
        }
        if (method.equals("POST") && path.equals(List.of("applicationsets", "generate"))) {
            return emptyOr("applications");
        }
        if (path.size() == 2 || last.equals("sync")) {
            return named(path.get(1));
        }
        return Optional.ofNullable(BELOW_OBJECT.get(last))
                .map(ResponseCheck::emptyOr)
                .orElse(answer -> true);
    }

    private static Predicate<JsonNode> named(String name) {
        return answer -> Json.text(answer, "/metadata/name").equals(name);
    }

    private static Predicate<JsonNode> has(String key) {
        return answer -> answer.has(key);
    }

    /** Argo CD leaves out a field that is empty. */
    private static Predicate<JsonNode> emptyOr(String key) {
        return has(key).or(JsonNode::isEmpty);
    }
}
