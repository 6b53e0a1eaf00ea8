package io.jenkins.plugins.gitopsapply.flux.kustomize;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;

/** What tells objects apart. As in kustomize, no namespace means {@code default}. */
record ObjectName(String apiVersion, String kind, String namespace, String name) {
    static ObjectName of(JsonNode object) {
        String namespace = Json.text(object, "/metadata/namespace");
        return new ObjectName(
                Json.text(object, "/apiVersion"),
                Json.text(object, "/kind"),
                namespace.isEmpty() ? "default" : namespace,
                Json.text(object, "/metadata/name"));
    }

    ObjectName withName(String other) {
        return new ObjectName(apiVersion, kind, namespace, other);
    }

    String group() {
        return apiVersion.substring(0, Math.max(0, apiVersion.indexOf('/')));
    }

    String version() {
        return apiVersion.substring(apiVersion.indexOf('/') + 1);
    }

    @Override
    public String toString() {
        return kind + " \"" + namespace + "/" + name + "\"";
    }
}
