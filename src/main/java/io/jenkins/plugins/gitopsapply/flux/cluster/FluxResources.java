package io.jenkins.plugins.gitopsapply.flux.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.kube.ApiResource;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The collections that bootstrapping knows by name. */
@Restricted(NoExternalUse.class)
public final class FluxResources {
    static final ApiResource DEFINITIONS = ApiResource.of("apiextensions.k8s.io/v1", "customresourcedefinitions");
    public static final ApiResource DEPLOYMENTS = ApiResource.of("apps/v1", "deployments");
    public static final ApiResource KUSTOMIZATIONS = ApiResource.of("kustomize.toolkit.fluxcd.io/v1", "kustomizations");
    public static final ApiResource NAMESPACES = ApiResource.of("v1", "namespaces");
    public static final ApiResource PODS = ApiResource.of("v1", "pods");
    public static final ApiResource SECRETS = ApiResource.of("v1", "secrets");
    public static final ApiResource SOURCES = ApiResource.of("source.toolkit.fluxcd.io/v1", "gitrepositories");

    public static final String DEFINITION = "CustomResourceDefinition";
    public static final String DEPLOYMENT = "Deployment";
    public static final String KUSTOMIZATION = "Kustomization";
    public static final String NAMESPACE = "Namespace";
    public static final String SOURCE = "GitRepository";

    private FluxResources() {}

    public static ObjectNode object(ApiResource resource, String kind, String namespace, String name) {
        ObjectNode object =
                Json.object().put("apiVersion", resource.apiVersion()).put("kind", kind);
        object.putObject("metadata").put("name", name).put("namespace", namespace);
        return object;
    }

    public static String name(JsonNode object) {
        return Json.text(object, "/metadata/name");
    }

    public static Subject subject(String kind, JsonNode object) {
        return new Subject(kind, name(object), object.at("/metadata/namespace").textValue());
    }
}
