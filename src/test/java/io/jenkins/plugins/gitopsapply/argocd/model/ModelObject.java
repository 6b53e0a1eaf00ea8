package io.jenkins.plugins.gitopsapply.argocd.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import java.util.List;

/** One object of the model: its manifests, and the way to see and change it without the product. */
abstract class ModelObject {
    final String kind;
    final String name;

    ModelObject(String kind, String name) {
        this.kind = kind;
        this.name = name;
    }

    /** @param children what a set generates; other kinds have none */
    abstract String manifest(Declaration declaration, List<ModelObject> children);

    abstract StoredObject read();

    /** Creates or changes it, and waits until Argo CD's API shows that. */
    abstract void writeByHand(Declaration declaration);

    abstract void deleteByHand();

    /** Texts that Kubernetes holds of it once it is as declared. */
    List<String> marks(Declaration declaration) {
        return List.of(mark(declaration));
    }

    final String manifest(Declaration declaration) {
        return manifest(declaration, List.of());
    }

    static String mark(Declaration declaration) {
        return "version-" + declaration.version() + "-";
    }

    static String secret(Declaration declaration) {
        return "hidden-" + declaration.secret() + "-";
    }

    final boolean is(String... kinds) {
        return List.of(kinds).contains(kind);
    }

    final boolean hasOwner() {
        return is("AppProject", "Application", "ApplicationSet", "Cluster");
    }

    /** As Argo CD's API lists it, from a cache that follows Kubernetes; a missing node where it does not. */
    final JsonNode listed(String route, String pointer) {
        return Json.items(ManifestRun.asAdmin("GET", route, null).path("items"))
                .filter(item -> Json.text(item, pointer).equals(name))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    @Override
    public final String toString() {
        return kind + " " + name;
    }
}
