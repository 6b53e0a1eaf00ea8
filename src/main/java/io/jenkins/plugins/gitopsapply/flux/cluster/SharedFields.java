package io.jenkins.plugins.gitopsapply.flux.cluster;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.kube.ApiResource;
import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import java.util.List;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The fields that are no longer declared, but that kustomize-controller has applied too. Server-side apply keeps a field
 * while any manager has it, and the controller applies only what a dry run shows to have drifted, so each of the two
 * would leave such a field to the other forever.
 */
@Restricted(NoExternalUse.class)
public final class SharedFields {
    private final ArrayNode managers;
    private final ObjectNode patch;
    private final boolean strategic;
    private final boolean any;

    SharedFields(ApiResource resource, ObjectNode current, ObjectNode wanted) {
        ObjectNode copy = current.deepCopy();
        this.managers = copy.withArray("/metadata/managedFields");
        this.patch = wanted.deepCopy();
        this.strategic = !resource.group().contains(".");
        JsonNode bootstrap = appliedBy(DeclaredFluxObject.MANAGER, copy);
        JsonNode controller = appliedBy(KustomizeController.MANAGER, copy);
        List<JsonNode> others = Json.items(managers)
                .filter(entry ->
                        !isApply(entry, DeclaredFluxObject.MANAGER) && !isApply(entry, KustomizeController.MANAGER))
                .map(entry -> entry.path("fieldsV1"))
                .toList();
        drop(new Owners(bootstrap, controller, others), current, patch);
        this.any = !controller.equals(appliedBy(KustomizeController.MANAGER, current));
    }

    /** The manager's fields in Kubernetes' notation: {@code f:NAME} is a field, and {@code k:KEYS} a list's item. */
    public static JsonNode appliedBy(String manager, JsonNode object) {
        return Json.items(object.at("/metadata/managedFields"))
                .filter(entry -> isApply(entry, manager))
                .map(entry -> entry.path("fieldsV1"))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    /** Whether a manager's fields include the one at this path of the value. */
    static boolean owns(JsonNode fields, JsonNode value, JsonPointer path) {
        // A list or map without fields of its own is owned as a whole.
        if (path.matches() || fields.isEmpty()) {
            return !fields.isMissingNode();
        }
        if (!value.isArray()) {
            String name = path.getMatchingProperty();
            return owns(fields.path("f:" + name), value.path(name), path.tail());
        }
        JsonNode wanted = value.path(path.getMatchingIndex());
        return Json.keys(fields).stream()
                .filter(key -> key.startsWith("k:")
                        && item(value, Json.parse(key.substring(2))).equals(wanted))
                .anyMatch(key -> owns(fields.path(key), wanted, path.tail()));
    }

    private static boolean isApply(JsonNode entry, String manager) {
        return Json.text(entry, "/manager").equals(manager)
                && Json.text(entry, "/operation").equals("Apply");
    }

    boolean any() {
        return any;
    }

    /** What an apply would store after {@link #release}. A dry run of the apply itself cannot leave a manager out. */
    ObjectNode predict(Kubernetes client, ApiResource resource) {
        return client.dryRunPatch(resource, patch, strategic);
    }

    /** The metadata with which the controller gives the fields up. */
    ObjectNode release(JsonNode current) {
        return Metadata.preconditions(current).set("managedFields", managers);
    }

    /** Takes what is no longer declared from the controller's fields, and adds its removal to the declared part. */
    private void drop(Owners owners, JsonNode current, JsonNode declared) {
        for (String key : Json.keys(owners.bootstrap())) {
            if (key.startsWith("f:") && declared instanceof ObjectNode fields) {
                dropField(owners, key, current.path(key.substring(2)), fields);
            } else if (key.startsWith("k:") && declared instanceof ArrayNode items) {
                dropItem(owners, key, current, items);
            }
        }
    }

    private void dropField(Owners owners, String key, JsonNode current, ObjectNode declared) {
        String name = key.substring(2);
        Owners below = owners.at(key);
        if (below.bootstrap().isEmpty() && declared.path(name) instanceof ObjectNode atomic) {
            // An apply replaces such a map, where a patch would merge it.
            Json.keys(current).stream().filter(each -> !atomic.has(each)).forEach(atomic::putNull);
        } else if (declared.has(name)) {
            drop(below, current, declared.path(name));
        } else if (below.others().isEmpty() && includes(below.bootstrap(), below.controller())) {
            owners.release(key);
            declared.putNull(name);
        } else {
            JsonNode removals = current.isArray() ? Json.array() : Json.object();
            drop(below, current, removals);
            if (!removals.isEmpty()) {
                declared.set(name, removals);
            }
        }
    }

    private void dropItem(Owners owners, String key, JsonNode current, ArrayNode declared) {
        ObjectNode keys = (ObjectNode) Json.parse(key.substring(2));
        JsonNode item = item(declared, keys);
        if (!item.isMissingNode()) {
            drop(owners.at(key), item(current, keys), item);
        } else if (owners.at(key).others().isEmpty()) {
            owners.release(key);
            if (strategic) {
                declared.add(keys.put("$patch", "delete"));
            }
        }
    }

    /** A key may be left to its default, as a port's protocol is. */
    private static JsonNode item(JsonNode list, JsonNode keys) {
        return Json.items(list)
                .filter(item -> Json.keys(keys).stream()
                        .allMatch(key -> !item.has(key)
                                || item.path(key).asText().equals(keys.path(key).asText())))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    private static boolean includes(JsonNode fields, JsonNode part) {
        return Json.keys(part).stream().allMatch(key -> fields.has(key) && includes(fields.path(key), part.path(key)));
    }

    /** Each manager's fields at one place in the object. */
    private record Owners(JsonNode bootstrap, JsonNode controller, List<JsonNode> others) {
        Owners at(String key) {
            return new Owners(
                    bootstrap.path(key),
                    controller.path(key),
                    others.stream()
                            .filter(other -> other.has(key))
                            .map(other -> other.path(key))
                            .toList());
        }

        void release(String key) {
            if (controller instanceof ObjectNode fields) {
                fields.remove(key);
            }
        }
    }
}
