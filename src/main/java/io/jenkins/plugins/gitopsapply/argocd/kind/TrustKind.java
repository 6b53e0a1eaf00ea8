package io.jenkins.plugins.gitopsapply.argocd.kind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.Server;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/** A kind whose objects are the entries of one of Argo CD's ConfigMaps. Entries that a manifest lacks are left alone. */
abstract class TrustKind extends ListedKind {
    /** Argo CD rewrites the whole ConfigMap for each entry, and runs gpg in one home folder for all requests. */
    private static final Lock TURN = new ReentrantLock(true);

    private static final List<String> FIELDS = List.of("apiVersion", "kind", "metadata", "data");

    private final String configMap;

    TrustKind(String configMap) {
        super(Stage.TRUST, Stage.DELETE_TRUST);
        this.configMap = configMap;
    }

    /** The objects that one key of the ConfigMap declares. Throws a {@link Failure} where its value is unfit. */
    abstract List<ObjectNode> read(String key, String value);

    @Override
    public final String form() {
        return "ConfigMap named " + configMap;
    }

    @Override
    public final boolean describes(Document document) {
        return document.kind().equals("ConfigMap") && document.name().equals(configMap);
    }

    @Override
    public final List<Document> check(Document manifest, Planning planning) {
        Envelope.checkFields(manifest, FIELDS, planning);
        Envelope.checkAtHome(manifest, "this ConfigMap", planning);
        var objects = new ArrayList<Document>();
        boolean readable = true;
        JsonNode data = manifest.tree().path("data");
        for (String key : Json.keys(data)) {
            String pointer = Json.pointer("/data", key);
            try {
                read(key, data.path(key).asText())
                        .forEach(object -> objects.add(manifest.part(pointer, object.put("kind", name()))));
            } catch (Failure e) {
                readable = false;
                planning.problems().add(manifest, pointer, e.explanation().line());
            }
        }
        if (objects.isEmpty() && readable) {
            planning.problems().add(manifest, "", "it has no entries. Add one, or leave it out.");
        }
        return objects;
    }

    @Override
    public ObjectNode export(ObjectNode live, Planning planning) {
        throw new Failure(
                "Argo CD does not give out the data of a " + name() + ", so it cannot be exported.",
                "Run: kubectl get configmap " + configMap + " -o yaml");
    }

    ObjectNode manifest(String key, String value, Server server) {
        ObjectNode manifest = Json.object().put("apiVersion", "v1").put("kind", "ConfigMap");
        manifest.putObject("metadata").put("name", configMap).put("namespace", server.namespace());
        manifest.putObject("data").put(key, value);
        return manifest;
    }

    /** Of several ConfigMaps with one name, kubectl would keep only the last. */
    static List<JsonNode> inOneConfigMap(List<JsonNode> manifests) {
        ObjectNode data = Json.object();
        manifests.forEach(manifest -> data.setAll(manifest.withObjectProperty("data")));
        return manifests.stream()
                .limit(1)
                .<JsonNode>map(first -> first.<ObjectNode>deepCopy().set("data", data))
                .toList();
    }

    @Override
    final void inTurn(Planning planning, Runnable attempt) {
        planning.context().deadline().inTurn(TURN, "another certificate or key was still being written", () -> {
            attempt.run();
            return true;
        });
    }
}
