package io.jenkins.plugins.gitopsapply.argocd.model;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.util.List;
import java.util.Locale;

/** A project, an application or a set. */
final class ModelResource extends ModelObject {
    private static final String FINALIZER = "finalizers: [resources-finalizer.argocd.argoproj.io]";

    private final String plural;
    private final boolean keepsChildren;

    private ModelResource(String kind, String stem, boolean keepsChildren) {
        super(kind, Lab.unique(stem));
        this.plural = kind.toLowerCase(Locale.ROOT) + "s";
        this.keepsChildren = keepsChildren;
    }

    static ModelResource of(String kind, String stem) {
        return new ModelResource(kind, stem, false);
    }

    static ModelResource keepingSet() {
        return new ModelResource("ApplicationSet", "keeping", true);
    }

    @Override
    String manifest(Declaration declaration, List<ModelObject> children) {
        if (is("AppProject")) {
            return Manifests.object(kind, name, "namespace: argocd", "description: " + mark(declaration));
        }
        String application = "project: default, source: {%s}, %s, %s"
                .formatted(Manifests.nowhere(), Manifests.destination("default"), info(declaration));
        if (is("Application")) {
            return Manifests.object(kind, name, "namespace: argocd", application);
        }
        String elements =
                children.stream().map(child -> "{id: " + child.name + "}").collect(joining(", "));
        return Manifests.object(
                kind,
                name,
                keepsChildren ? FINALIZER : "",
                "generators: [{list: {elements: [%s]}}], template: {metadata: {name: '{{id}}'}, spec: {%s}}, %s"
                        .formatted(
                                elements,
                                application,
                                keepsChildren
                                        ? "syncPolicy: {applicationsSync: create-update, preserveResourcesOnDeletion: true}"
                                        : ""));
    }

    private static String info(Declaration declaration) {
        return "info: [{name: version, value: " + mark(declaration) + "}]";
    }

    JsonNode object() {
        return Cluster.get(plural, "argocd", name);
    }

    @Override
    StoredObject read() {
        return stored(object());
    }

    private StoredObject stored(JsonNode object) {
        List<String> parts = is("AppProject")
                ? List.of("/spec", "/metadata/resourceVersion")
                : List.of("/spec", "/metadata/labels", "/metadata/annotations", "/metadata/finalizers");
        return StoredObject.of(
                object, parts.stream().map(object::at).map(Json::sorted).toList());
    }

    /** Whether Argo CD's list has caught up with Kubernetes. */
    boolean isListedAsItIs() {
        JsonNode listed = listed(is("AppProject") ? "projects" : plural + "?name=" + name, "/metadata/name");
        return Json.text(listed, "/metadata/resourceVersion").equals(Json.text(object(), "/metadata/resourceVersion"));
    }

    @Override
    void writeByHand(Declaration declaration) {
        if (!read().exists()) {
            Cluster.create(plural, "argocd", manifest(declaration));
        } else if (is("ApplicationSet")) {
            Cluster.patch(plural, "argocd", name, "spec: {template: {spec: {" + info(declaration) + "}}}");
        } else {
            Cluster.patch(plural, "argocd", name, manifest(declaration));
        }
        Lab.await(this + " is not listed", this::isListedAsItIs);
    }

    @Override
    void deleteByHand() {
        Cluster.delete(plural, "argocd", name);
        Lab.await(this + " is still there", () -> !read().exists() && isListedAsItIs());
    }
}
