package io.jenkins.plugins.gitopsapply.flux;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.kube.Resource;
import io.jenkins.plugins.gitopsapply.plan.Subject;

/** The collections that bootstrapping knows by name. */
final class Kinds {
    static final Resource DEFINITIONS = Resource.of("apiextensions.k8s.io/v1", "customresourcedefinitions");
    static final Resource DEPLOYMENTS = Resource.of("apps/v1", "deployments");
    static final Resource KUSTOMIZATIONS = Resource.of("kustomize.toolkit.fluxcd.io/v1", "kustomizations");
    static final Resource NAMESPACES = Resource.of("v1", "namespaces");
    static final Resource PODS = Resource.of("v1", "pods");
    static final Resource SECRETS = Resource.of("v1", "secrets");
    static final Resource SOURCES = Resource.of("source.toolkit.fluxcd.io/v1", "gitrepositories");

    static final String DEFINITION = "CustomResourceDefinition";
    static final String DEPLOYMENT = "Deployment";
    static final String KUSTOMIZATION = "Kustomization";
    static final String NAMESPACE = "Namespace";
    static final String SOURCE = "GitRepository";

    private Kinds() {}

    static ObjectNode object(Resource resource, String kind, String namespace, String name) {
        ObjectNode object =
                Json.object().put("apiVersion", resource.apiVersion()).put("kind", kind);
        object.putObject("metadata").put("name", name).put("namespace", namespace);
        return object;
    }

    static String name(JsonNode object) {
        return Json.text(object, "/metadata/name");
    }

    static Subject subject(String kind, JsonNode object) {
        return new Subject(kind, name(object), object.at("/metadata/namespace").textValue());
    }
}
