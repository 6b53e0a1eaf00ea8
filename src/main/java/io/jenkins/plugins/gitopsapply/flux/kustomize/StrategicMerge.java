package io.jenkins.plugins.gitopsapply.flux.kustomize;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Merges a partial object into a whole one. Lists are replaced, except those that Kubernetes merges by a key. */
final class StrategicMerge {
    private static final String DIRECTIVE = "$patch";
    private static final String POD = "(Deployment|StatefulSet|DaemonSet|Job|CronJob|Pod)/(.*/)?spec/";
    private static final String CONTAINER = POD + "(containers|initContainers)/";

    /** By a pattern for the kind and the keys that lead to the list. */
    private static final Map<String, String> MERGE_KEYS = Map.of(
            POD + "(containers|initContainers|volumes|imagePullSecrets|schedulingGates|resourceClaims)",
            "name",
            POD + "hostAliases",
            "ip",
            POD + "topologySpreadConstraints",
            "topologyKey",
            CONTAINER + "env",
            "name",
            CONTAINER + "volumeMounts",
            "mountPath",
            CONTAINER + "volumeDevices",
            "devicePath",
            CONTAINER + "ports",
            "containerPort",
            "Service/spec/ports",
            "port",
            "ServiceAccount/secrets",
            "name");

    private final KustomizationValue source;

    private StrategicMerge(KustomizationValue source) {
        this.source = source;
    }

    static void apply(KustomizationValue patch, ObjectNode object) {
        ObjectNode fields = patch.node().deepCopy();
        // A patch for several targets names none of them.
        fields.remove(List.of("apiVersion", "kind"));
        fields.withObjectProperty("metadata").remove(List.of("name", "namespace"));
        if (fields.has(DIRECTIVE)) {
            throw patch.failure(
                    "a whole object can only be deleted or merged.", "Put $patch: replace on the field to replace.");
        }
        new StrategicMerge(patch).mergeFields(Json.text(object, "/kind"), object, fields);
    }

    private ObjectNode mergeFields(String path, ObjectNode object, JsonNode patch) {
        for (String key : Json.keys(patch)) {
            JsonNode value = patch.path(key);
            if (key.startsWith("$") && !key.equals(DIRECTIVE)) {
                throw source.failure("the directive " + key + " is not supported.", "Use a list of JSON operations.");
            }
            if (value.isNull() || hasDirective(value, "delete")) {
                object.remove(key);
            } else if (!key.equals(DIRECTIVE)) {
                object.set(key, merge(path + "/" + key, object.path(key), value));
            }
        }
        return object;
    }

    private JsonNode merge(String path, JsonNode original, JsonNode patch) {
        if (patch.isObject()) {
            return mergeFields(
                    path,
                    original instanceof ObjectNode fields && !hasDirective(patch, "replace") ? fields : Json.object(),
                    patch);
        }
        return MERGE_KEYS.entrySet().stream()
                .filter(rule -> patch.isArray() && path.matches(rule.getKey()))
                .findFirst()
                .<JsonNode>map(rule -> mergeItems(path, rule.getValue(), original, patch))
                .orElseGet(patch::deepCopy);
    }

    /** The patch's items come first, in its order. */
    private ArrayNode mergeItems(String path, String key, JsonNode original, JsonNode patch) {
        var rest = new LinkedHashMap<JsonNode, JsonNode>();
        original.forEach(item -> rest.put(item.path(key), item));
        if (rest.size() < original.size()) {
            throw source.failure(path + " has two items with the same " + key + ".", "Use a list of JSON operations.");
        }
        if (Json.items(patch).anyMatch(item -> item.size() == 1 && hasDirective(item, "replace"))) {
            rest.clear();
        }
        ArrayNode merged = Json.array();
        for (JsonNode item : patch) {
            if (!item.has(key) && !hasDirective(item, "replace")) {
                throw source.failure(
                        "an item of " + path + " has no " + key + ".", "Add it, since that list is merged by it.");
            }
            // kustomize keys ports by their protocol too, and silently drops some such patches.
            if (path.endsWith("/ports") && rest.containsKey(item.path(key))) {
                throw source.failure(
                        "a port that is already there cannot be merged.", "Use a list of JSON operations.");
            }
            JsonNode old = requireNonNullElse(rest.remove(item.path(key)), MissingNode.getInstance());
            if (item.has(key) && !hasDirective(item, "delete")) {
                merged.add(merge(path, old, item));
            }
        }
        return merged.addAll(rest.values());
    }

    private static boolean hasDirective(JsonNode patch, String directive) {
        return patch.path(DIRECTIVE).asText().equals(directive);
    }
}
