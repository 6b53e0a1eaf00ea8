package io.jenkins.plugins.gitopsapply.kube;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Turns a kubeconfig user's {@code as}, {@code as-uid}, {@code as-groups} and {@code as-user-extra} into headers. */
final class Impersonation {
    private Impersonation() {}

    /** Empty for a user that acts as itself. A value that is dropped would leave more permissions than were meant. */
    static Map<String, List<String>> headers(KubeconfigEntry user) {
        var headers = new LinkedHashMap<String, List<String>>();
        headers.put("Impersonate-User", values(user, "as", user.node("as")));
        headers.put("Impersonate-Uid", values(user, "as-uid", user.node("as-uid")));
        headers.put("Impersonate-Group", values(user, "as-groups", user.node("as-groups")));
        JsonNode extra = user.node("as-user-extra");
        if (!extra.isObject() && !values(user, "as-user-extra", extra).isEmpty()) {
            throw user.failure("as-user-extra", "as-user-extra is not a mapping.", "Write it as KEY: [VALUE].");
        }
        extra.properties()
                .forEach(field -> headers.put(
                        "Impersonate-Extra-"
                                + URLEncoder.encode(field.getKey(), UTF_8).replace("+", "%20"),
                        values(user, "as-user-extra", field.getValue())));
        headers.values().removeIf(List::isEmpty);
        if (!headers.isEmpty() && !headers.containsKey("Impersonate-User")) {
            throw user.failure(
                    "as", "as-groups, as-uid and as-user-extra need \"as\".", "Name the user to impersonate.");
        }
        return headers;
    }

    private static List<String> values(KubeconfigEntry user, String key, JsonNode node) {
        if (node.isMissingNode() || node.isNull() || node.equals(TextNode.valueOf(""))) {
            return List.of();
        }
        List<String> values = node.isArray() ? Json.strings(node) : List.of(node.asText());
        if (values.stream().anyMatch(value -> value.isBlank() || !value.matches("[\\x20-\\x7e]+"))) {
            throw user.failure(
                    key, key + " has a value that cannot be sent.", "Write each value as one line of ASCII.");
        }
        return values;
    }
}
