package io.jenkins.plugins.gitopsapply.argocd.client.core;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import java.util.List;
import java.util.stream.Stream;

/** A request to Argo CD's REST API that core mode is to answer. */
record CoreCall(String attempt, String method, ApiRoute route, JsonNode body) {
    /** The method and the path below the collection, such as {@code POST {name}/sync}. */
    String shape() {
        List<String> segments = route.segments();
        return segments.size() == 1
                ? method
                : method + " {name}"
                        + segments.stream()
                                .skip(2)
                                .map(segment -> "/" + segment)
                                .collect(joining());
    }

    String name() {
        return route.segments().size() == 1
                ? Json.text(body, "/metadata/name")
                : route.segments().get(1);
    }

    /** Empty where none is named. */
    String namespace() {
        return Stream.of(
                        parameter("appNamespace"), parameter("appsetNamespace"), Json.text(body, "/metadata/namespace"))
                .filter(namespace -> !namespace.isEmpty())
                .findFirst()
                .orElse("");
    }

    /** From the query, or else the body. Empty where it is in neither. */
    String parameter(String name) {
        return route.query().getOrDefault(name, Json.text(body, "/" + name));
    }

    boolean inProjects(String project) {
        return Stream.of(parameter("project"), parameter("projects"))
                .allMatch(asked -> asked.isEmpty() || asked.equals(project));
    }

    ApiError notFound() {
        return new ApiError(
                attempt, 404, "\"" + name() + "\" not found", false, "Check its name, namespace and project.");
    }

    ApiError refused(String message) {
        return new ApiError(attempt, 400, message, false, "Fix that, and run again.");
    }

    ApiError needsServer() {
        return needsServer("that");
    }

    ApiError needsServer(String what) {
        return new ApiError(
                attempt,
                501,
                what + " needs Argo CD's API server, which core mode does not use.",
                false,
                "Connect to the API server instead of using " + argument("core") + ". If it is not exposed, use "
                        + argument("portForward") + ".");
    }
}
