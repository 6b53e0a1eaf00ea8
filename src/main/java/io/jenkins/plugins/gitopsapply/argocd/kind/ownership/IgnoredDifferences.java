package io.jenkins.plugins.gitopsapply.argocd.kind.ownership;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.util.List;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * What a set or a parent application lets others change in one of its objects.
 *
 * @param rules each with {@code jsonPointers} and {@code jqPathExpressions}
 */
@Restricted(NoExternalUse.class)
public record IgnoredDifferences(List<JsonNode> rules) {
    public static IgnoredDifferences ofSet(JsonNode set, JsonNode application) {
        ObjectNode preserved = Json.object();
        for (String map : List.of("labels", "annotations")) {
            Json.strings(set.at("/spec/preservedFields/" + map))
                    .forEach(key ->
                            preserved.withArrayProperty("jsonPointers").add(Json.pointer("/metadata/" + map, key)));
        }
        Stream<JsonNode> rules = Json.items(set.at("/spec/ignoreApplicationDifferences"))
                .filter(rule -> covers(rule, "name", application));
        return new IgnoredDifferences(Stream.concat(rules, Stream.of(preserved)).toList());
    }

    /** Without RespectIgnoreDifferences, they only hide the difference until the next sync reverts it. */
    static IgnoredDifferences ofApplication(JsonNode parent, String kind, JsonNode object) {
        boolean respected =
                Json.strings(parent.at("/spec/syncPolicy/syncOptions")).contains("RespectIgnoreDifferences=true");
        return new IgnoredDifferences(Json.items(parent.at("/spec/ignoreDifferences"))
                .filter(rule -> respected
                        && List.of("*", ParentObject.GROUP).contains(Json.text(rule, "/group"))
                        && List.of("*", kind).contains(Json.text(rule, "/kind"))
                        && covers(rule, "name", object)
                        && covers(rule, "namespace", object))
                .toList());
    }

    private static boolean covers(JsonNode rule, String key, JsonNode object) {
        String named = Json.text(rule, "/" + key);
        return named.isEmpty() || named.equals(Json.text(object, "/metadata/" + key));
    }

    /** The jq expressions that cannot be evaluated here, and so ignore nothing. */
    List<String> unreadable() {
        return all("jqPathExpressions")
                .filter(text -> JqPath.parse(text).isEmpty())
                .toList();
    }

    /** A copy without what is ignored. */
    public JsonNode removeFrom(JsonNode object) {
        JsonNode copy = object.deepCopy();
        all("jsonPointers").filter(pointer -> pointer.startsWith("/")).forEach(pointer -> remove(copy, pointer));
        all("jqPathExpressions").flatMap(text -> JqPath.parse(text).stream()).forEach(path -> {
            List<String> pointers = path.pointers(copy);
            // From the end, so that the indexes of those left stay right.
            for (int i = pointers.size() - 1; i >= 0; i--) {
                remove(copy, pointers.get(i));
            }
        });
        return copy;
    }

    private Stream<String> all(String key) {
        return rules.stream().flatMap(rule -> Json.strings(rule.path(key)).stream());
    }

    private static void remove(JsonNode tree, String path) {
        JsonPointer pointer = JsonPointer.compile(path);
        JsonNode container = tree.at(pointer.head());
        if (container instanceof ObjectNode object) {
            object.remove(pointer.last().getMatchingProperty());
        } else if (container instanceof ArrayNode array) {
            array.remove(pointer.last().getMatchingIndex());
        }
    }
}
