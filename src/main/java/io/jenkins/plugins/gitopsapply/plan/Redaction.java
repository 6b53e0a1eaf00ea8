package io.jenkins.plugins.gitopsapply.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Copies a tree, in the same shape, with its secret values masked. */
public final class Redaction {
    private static final Set<String> YAML_TEXT_KEYS = Set.of("values", "patch");
    private static final Set<String> VALUE_KEYS = Set.of("value", "string", "array", "map");
    private static final Set<String> SECRET_DATA_KEYS = Set.of("data", "stringData");
    /** The annotation in which kubectl keeps a copy of a whole object, its secrets too. */
    public static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

    private final Secrets secrets;
    private final Set<String> secretPaths;
    private final UnaryOperator<String> mask;

    /**
     * @param secretPaths {@link Leaves} to mask whole, whatever their names
     * @param mask gives what to show in place of a value
     */
    Redaction(Secrets secrets, Set<String> secretPaths, UnaryOperator<String> mask) {
        this.secrets = secrets;
        this.secretPaths = secretPaths;
        this.mask = mask;
    }

    /** Also teaches {@code secrets} the values that it hides. */
    public static JsonNode of(JsonNode tree, Secrets secrets, Set<String> secretPaths) {
        return new Redaction(secrets, secretPaths, value -> Secrets.MASK).apply(tree);
    }

    /** A hash that tells trees apart by all but their secrets, and is safe to store. */
    public static String fingerprint(JsonNode tree, Set<String> secretPaths) {
        return Digest.fingerprint(of(tree, new Secrets(), secretPaths));
    }

    JsonNode apply(JsonNode tree) {
        return copy(tree, "", false, false);
    }

    private JsonNode copy(JsonNode node, String path, boolean secret, boolean yaml) {
        if (node.isObject()) {
            ObjectNode copy = Json.object();
            node.properties().forEach(entry -> {
                String key = entry.getKey();
                boolean hidden = secret || hides(node, key);
                copy.set(key, copy(entry.getValue(), Json.pointer(path, key), hidden, YAML_TEXT_KEYS.contains(key)));
            });
            return copy;
        }
        if (node.isArray()) {
            ArrayNode copy = Json.array();
            node.forEach(item -> copy.add(copy(item, Leaves.item(path, copy.size(), item), secret, false)));
            return copy;
        }
        return scalar(node, (secret && !node.isBoolean()) || secretPaths.contains(path), yaml);
    }

    private static boolean hides(JsonNode parent, String key) {
        return hides(key, parent.path("name").asText(), parent.path("kind").asText());
    }

    /** Whether the value of a key is secret, given the {@code name} and {@code kind} that stand beside it. */
    static boolean hides(String key, String name, String kind) {
        return SecretName.matches(key)
                || (VALUE_KEYS.contains(key) && SecretName.matches(name))
                || (SECRET_DATA_KEYS.contains(key) && kind.equals("Secret"))
                || key.equals(LAST_APPLIED);
    }

    private JsonNode scalar(JsonNode node, boolean secret, boolean yaml) {
        String text = node.isNull() ? "" : node.asText();
        if (text.isEmpty()) {
            return node;
        }
        String shown = secret ? hide(text) : secrets.maskGiven(yaml ? YamlRedaction.of(text, this::hide) : text, mask);
        return shown.equals(text) ? node : TextNode.valueOf(shown);
    }

    private String hide(String value) {
        secrets.suspect(value);
        return mask.apply(value);
    }
}
