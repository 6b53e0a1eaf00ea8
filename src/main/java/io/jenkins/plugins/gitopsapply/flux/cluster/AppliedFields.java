package io.jenkins.plugins.gitopsapply.flux.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Tells without a dry run that an apply would change nothing: the bootstrap still owns exactly the declared fields, and
 * each has the declared value. An edit takes a field from its owner, and a field that is no longer declared is still owned.
 */
final class AppliedFields {
    private static final Pattern QUANTITIES = Pattern.compile(".*/(resources/(limits|requests)|spec/hard)/[^/]+");

    private AppliedFields() {}

    /** False also where the server has rewritten a value in a way that only a dry run can tell. */
    static boolean areAsDeclared(ObjectNode wanted, JsonNode current) {
        ObjectNode owned = wanted.deepCopy();
        owned.remove(List.of("apiVersion", "kind"));
        if (owned.withObjectProperty("metadata")
                .remove(List.of("name", "namespace"))
                .isEmpty()) {
            owned.remove("metadata");
        }
        return match("", SharedFields.appliedBy(DeclaredFluxObject.MANAGER, current), owned, current);
    }

    private static boolean match(String path, JsonNode fields, JsonNode wanted, JsonNode current) {
        int parts = fields.size() - (fields.has(".") ? 1 : 0);
        if (parts == 0) {
            return fields.isObject()
                    && (wanted.equals(current) || asStored(path, wanted).equals(current));
        }
        if (parts != wanted.size()) {
            return false;
        }
        if (wanted.isObject()) {
            return Json.keys(wanted).stream()
                    .allMatch(key ->
                            match(path + "/" + key, fields.path("f:" + key), wanted.path(key), current.path(key)));
        }
        return current.size() == parts
                && IntStream.range(0, parts)
                        .allMatch(i -> match(path, ofItem(fields, wanted.path(i)), wanted.path(i), current.path(i)));
    }

    /** The values of Flux's own manifests that the server stores in another form. */
    private static JsonNode asStored(String path, JsonNode wanted) {
        if (path.endsWith("/valueFrom/fieldRef") && wanted instanceof ObjectNode reference) {
            return Json.object().put("apiVersion", "v1").setAll(reference);
        }
        if (path.endsWith("/valueFrom/resourceFieldRef") && wanted instanceof ObjectNode reference) {
            return Json.object().put("divisor", "0").setAll(reference);
        }
        return wanted.isTextual() && QUANTITIES.matcher(path).matches()
                ? TextNode.valueOf(
                        wanted.asText().replaceFirst("^(\\d+)000$", "$1k").replaceFirst("^(\\d+)000m$", "$1"))
                : wanted;
    }

    private static JsonNode ofItem(JsonNode fields, JsonNode item) {
        return Json.keys(fields).stream()
                .filter(key -> key.startsWith("k:")
                        && Json.parse(key.substring(2)).properties().stream()
                                .allMatch(part -> item.path(part.getKey()).equals(part.getValue())))
                .map(fields::path)
                .findFirst()
                .orElse(MissingNode.getInstance());
    }
}
