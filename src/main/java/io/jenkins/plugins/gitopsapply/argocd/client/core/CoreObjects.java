package io.jenkins.plugins.gitopsapply.argocd.client.core;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.kube.ApiResource;
import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The objects of one of Argo CD's kinds, as one call sees them.
 *
 * @param otherNamespaces patterns for the further namespaces that a list covers
 */
record CoreObjects(
        Kubernetes kubernetes,
        String kind,
        ApiResource resource,
        Supplier<List<String>> otherNamespaces,
        CoreCall call) {
    private static final int MOST_CONFLICTS = 10;

    static ApiResource resource(String plural, String namespace) {
        return new ApiResource(ArgoCdCrds.API_VERSION, plural, namespace);
    }

    JsonNode list(Predicate<JsonNode> wanted) {
        List<String> others = otherNamespaces.get();
        String name = call.parameter("name");
        String selector = call.parameter("selector");
        Stream<ObjectNode> found = others.isEmpty() && selector.isEmpty() && !name.isEmpty()
                ? kubernetes.get(resource, name).stream()
                : kubernetes.list(others.isEmpty() ? resource : resource.in(null), selector).stream();
        ObjectNode list = Json.object();
        found.filter(object -> covers(others, Json.text(object, "/metadata/namespace")))
                .filter(object -> name.isEmpty() || name.equals(Json.text(object, "/metadata/name")))
                .filter(object ->
                        call.namespace().isEmpty() || call.namespace().equals(Json.text(object, "/metadata/namespace")))
                .filter(wanted)
                .forEach(list.putArray("items")::add);
        return list;
    }

    /** A pattern is a glob, or a regular expression between slashes. */
    private boolean covers(List<String> patterns, String namespace) {
        return namespace.equals(resource.namespace())
                || patterns.stream()
                        .anyMatch(pattern -> pattern.matches("/.+/")
                                ? Pattern.compile(pattern.substring(1, pattern.length() - 1))
                                        .matcher(namespace)
                                        .find()
                                : namespace.matches(pattern.replace("*", ".*").replace('?', '.')));
    }

    ObjectNode get() {
        return kubernetes.get(resource, call.name()).orElseThrow(call::notFound);
    }

    private ObjectNode getUnchanged() {
        ObjectNode live = get();
        String expected = call.parameter("resourceVersion");
        if (!expected.isEmpty() && !expected.equals(Json.text(live, "/metadata/resourceVersion"))) {
            throw ApiError.changedSinceRead(call.attempt());
        }
        return live;
    }

    /** An upsert adds to the labels and annotations, and replaces the finalizers and the spec. */
    JsonNode create(JsonNode object) {
        if (call.parameter("dryRun").equals("true")) {
            throw call.needsServer();
        }
        if (!call.parameter("upsert").equals("true")) {
            return kubernetes.create(resource, typed(object));
        }
        return edit(live -> {
            ObjectNode metadata = live.withObjectProperty("metadata");
            for (String key : List.of("labels", "annotations")) {
                if (object.path("metadata").path(key) instanceof ObjectNode added) {
                    metadata.withObjectProperty(key).setAll(added);
                }
            }
            metadata.set("finalizers", object.path("metadata").get("finalizers"));
            live.set("spec", object.path("spec"));
        });
    }

    /** Fails, transiently, if the object has changed since the version that it carries. */
    JsonNode replace(JsonNode object) {
        return kubernetes.update(resource, typed(object));
    }

    /** Changes the live object. The controller writes its status all the time, so a lost race starts again. */
    ObjectNode edit(Consumer<ObjectNode> change) {
        for (int conflicts = 0; ; conflicts++) {
            ObjectNode live = getUnchanged();
            change.accept(live);
            try {
                return kubernetes.update(resource, live);
            } catch (TransientFailure e) {
                if (conflicts == MOST_CONFLICTS || !e.explanation().cause().contains("the object has been modified")) {
                    throw e;
                }
            }
        }
    }

    ObjectNode patch(JsonNode patch) {
        return kubernetes.patch(resource, call.name(), patch).orElseThrow(call::notFound);
    }

    JsonNode delete() {
        if (!kubernetes.delete(resource, getUnchanged())) {
            throw call.notFound();
        }
        return Json.object();
    }

    private ObjectNode typed(JsonNode object) {
        ObjectNode copy = object.deepCopy();
        return copy.put("apiVersion", ArgoCdCrds.API_VERSION).put("kind", kind);
    }
}
