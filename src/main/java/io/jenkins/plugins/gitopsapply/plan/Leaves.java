package io.jenkins.plugins.gitopsapply.plan;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.util.LinkedHashMap;
import java.util.Map;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Names each scalar of a tree by a path that picks list items by name, so that it outlasts a reordering. */
@Restricted(NoExternalUse.class)
public final class Leaves {
    private Leaves() {}

    public static Map<String, JsonNode> of(JsonNode tree) {
        var leaves = new LinkedHashMap<String, JsonNode>();
        collect(tree, "", leaves);
        return leaves;
    }

    private static void collect(JsonNode node, String path, Map<String, JsonNode> leaves) {
        if (node.isObject()) {
            node.properties().forEach(entry -> collect(entry.getValue(), Json.pointer(path, entry.getKey()), leaves));
        } else if (node.isArray()) {
            for (int i = 0; i < node.size(); i++) {
                collect(node.get(i), item(path, i, node.get(i)), leaves);
            }
        } else {
            leaves.put(path, node);
        }
    }

    /** The name of the leaf at a JSON pointer. */
    public static String name(JsonNode tree, String pointer) {
        String path = "";
        JsonNode node = tree;
        for (JsonPointer step = JsonPointer.compile(pointer); !step.matches(); step = step.tail()) {
            boolean list = node.isArray();
            node = list ? node.path(step.getMatchingIndex()) : node.path(step.getMatchingProperty());
            path = list ? item(path, step.getMatchingIndex(), node) : Json.pointer(path, step.getMatchingProperty());
        }
        return path;
    }

    public static String item(String list, int index, JsonNode item) {
        return item.path("name").isTextual()
                ? list + "[name=" + item.path("name").asText() + "]"
                : list + "/" + index;
    }
}
