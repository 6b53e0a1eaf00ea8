package io.jenkins.plugins.gitopsapply.argocd.sync;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Compares an Application's sources with the copies in its status. The controller writes those with merge patches, which
 * drop every null from a mapping and round large integers.
 */
final class RecordedSources {
    private RecordedSources() {}

    static boolean same(List<JsonNode> some, List<JsonNode> others) {
        return some.stream()
                .map(RecordedSources::lossy)
                .toList()
                .equals(others.stream().map(RecordedSources::lossy).toList());
    }

    /** At whatever commits, since a sync to a named commit may record that in place of the targetRevision. */
    static boolean sameButForRevisions(List<JsonNode> some, List<JsonNode> others) {
        return same(ApplicationState.withoutRevisions(some), ApplicationState.withoutRevisions(others));
    }

    static JsonNode lossy(JsonNode node) {
        if (node.isArray()) {
            return Json.mapItems(node, RecordedSources::lossy);
        }
        if (!node.isObject()) {
            return node.isNumber() ? DoubleNode.valueOf(node.asDouble()) : node;
        }
        ObjectNode copy = Json.object();
        node.properties().stream()
                .filter(field -> !field.getValue().isNull())
                .forEach(field -> copy.set(field.getKey(), lossy(field.getValue())));
        return copy;
    }

    /** Gives a recorded source the nulls of the spec's, where it has no value. In Helm, a null removes a default. */
    static void restoreNulls(JsonNode written, JsonNode recorded) {
        if (recorded instanceof ObjectNode object) {
            written.properties().forEach(field -> {
                if (field.getValue().isNull()) {
                    object.putIfAbsent(field.getKey(), field.getValue());
                }
                restoreNulls(field.getValue(), recorded.path(field.getKey()));
            });
        } else if (written.size() == recorded.size()) {
            IntStream.range(0, recorded.size()).forEach(i -> restoreNulls(written.path(i), recorded.get(i)));
        }
    }
}
