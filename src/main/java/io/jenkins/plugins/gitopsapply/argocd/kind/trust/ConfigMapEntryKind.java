package io.jenkins.plugins.gitopsapply.argocd.kind.trust;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.kind.ListedKind;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.kind.ResourceMetadata;
import io.jenkins.plugins.gitopsapply.argocd.kind.UnsetSecrets;
import io.jenkins.plugins.gitopsapply.argocd.kind.WriteOrder;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.Variables;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A kind whose objects are the entries of one of Argo CD's ConfigMaps. Entries that a manifest lacks are left alone. */
@Restricted(NoExternalUse.class)
public abstract class ConfigMapEntryKind extends ListedKind {
    /** Argo CD rewrites the whole ConfigMap for each entry, and runs gpg in one home folder for all requests. */
    private static final Lock LOCK = new ReentrantLock(true);

    private static final List<String> FIELDS = List.of("apiVersion", "kind", "metadata", "data");

    private final String configMap;

    ConfigMapEntryKind(String configMap) {
        super(WriteOrder.TRUST, WriteOrder.DELETE_TRUST);
        this.configMap = configMap;
    }

    /** The objects that one key of the ConfigMap declares. Throws a {@link Failure} where its value is not valid. */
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
    public final List<Document> check(Document manifest, PlanningContext planning) {
        ResourceMetadata.checkFields(manifest, FIELDS, planning);
        ResourceMetadata.checkInArgoCdNamespace(manifest, "this ConfigMap", planning);
        var objects = new ArrayList<Document>();
        boolean readable = true;
        JsonNode data = manifest.tree().path("data");
        for (String key : Json.keys(data)) {
            String pointer = Json.pointer("/data", key);
            if (Variables.lacksValue(data.path(key).asText())) {
                readable = false;
                UnsetSecrets.refuseInPlan(manifest, pointer, planning);
                continue;
            }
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
    public ObjectNode export(ObjectNode live, PlanningContext planning) {
        throw Failure.invalid(
                "Argo CD does not return the data of a " + name() + ", so it cannot be exported.",
                "Run: kubectl get configmap " + configMap + " -o yaml");
    }

    ObjectNode manifest(String key, String value, ServerInfo server) {
        ObjectNode manifest = Json.object().put("apiVersion", "v1").put("kind", "ConfigMap");
        manifest.putObject("metadata").put("name", configMap).put("namespace", server.namespace());
        manifest.putObject("data").put(key, value);
        return manifest;
    }

    /** Of several ConfigMaps with one name, kubectl would keep only the last. */
    public static List<JsonNode> inOneConfigMap(List<JsonNode> manifests) {
        ObjectNode data = Json.object();
        manifests.forEach(manifest -> data.setAll(manifest.withObjectProperty("data")));
        return manifests.stream()
                .limit(1)
                .<JsonNode>map(first -> first.<ObjectNode>deepCopy().set("data", data))
                .toList();
    }

    @Override
    protected final void withLock(PlanningContext planning, Runnable attempt) {
        planning.context().deadline().withLock(LOCK, "another certificate or key was still being written", () -> {
            attempt.run();
            return true;
        });
    }
}
