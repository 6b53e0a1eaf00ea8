package io.jenkins.plugins.gitopsapply.plan.masking;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Whether the values in a part of a tree are secret, decided by the keys that lead there. */
enum SecretScope {
    OPEN,
    /** Under a name that marks it as secret. */
    NAMED,
    /** The data of a Secret, whatever its keys. */
    DATA,
    /** The labels that a selector asks for. */
    SELECTOR;

    private static final Set<String> VALUE_KEYS = Set.of("value", "string", "array", "map");
    private static final Set<String> DATA_KEYS = Set.of("data", "stringData");
    private static final Set<String> SELECTOR_KEYS = Set.of("matchLabels", "nodeSelector");
    private static final Set<String> KEY_SELECTOR_KEYS = Set.of("name", "secretName", "namespace", "key", "optional");
    private static final Pattern SWITCH =
            Pattern.compile("(?i)true|false|yes|no|on|off|enabled|disabled|none|null|~|\\[]|\\{}");
    private static final Pattern FLAG = Pattern.compile("--?[A-Za-z][\\w.-]*");

    /** That of the value of a key. Of {@code value} and {@code parent}, only the first level is read. */
    SecretScope ofEntry(String key, JsonNode value, JsonNode parent) {
        if (this == DATA
                || key.equals(Redaction.LAST_APPLIED)
                || (DATA_KEYS.contains(key) && parent.path("kind").asText().equals("Secret"))) {
            return DATA;
        }
        if (this == SELECTOR || SELECTOR_KEYS.contains(key)) {
            return SELECTOR;
        }
        SecretName name = SecretName.of(key, value.asText());
        if (name == SecretName.REFERENCE || selectsKey(key, value, parent)) {
            return OPEN;
        }
        boolean secretPair = VALUE_KEYS.contains(key)
                && Stream.of("name", "path")
                        .anyMatch(label ->
                                SecretName.holdsSecret(parent.path(label).asText(), value.asText()));
        return name == SecretName.SECRET || secretPair ? NAMED : this;
    }

    /** As in {@code secret: {name: db, key: password}}, or an ExternalSecret's {@code secretKey}. */
    private static boolean selectsKey(String key, JsonNode value, JsonNode parent) {
        if (key.equals("secretKey")) {
            return (parent.has("secretName") || parent.has("remoteRef")) && SecretName.isIdentifier(value.asText());
        }
        return (key.endsWith("secret") || key.endsWith("Secret"))
                && (value.has("name") || value.has("secretName"))
                && KEY_SELECTOR_KEYS.containsAll(Json.keys(value))
                && SecretName.isIdentifier(value.path("key").asText());
    }

    /** That of a list's item, which may be the argument of a flag such as {@code --password} before it. */
    SecretScope ofItem(String previous, String item) {
        boolean argument = this == OPEN
                && !item.isEmpty()
                && !item.startsWith("--")
                && FLAG.matcher(previous).matches()
                && SecretName.holdsSecret(previous, item);
        return argument ? NAMED : this;
    }

    boolean hides(String value) {
        return switch (this) {
            case OPEN, SELECTOR -> false;
            case NAMED -> DATA.hides(value) && !SWITCH.matcher(value).matches();
            case DATA -> !value.isEmpty() && !SecretReference.matches(value);
        };
    }
}
