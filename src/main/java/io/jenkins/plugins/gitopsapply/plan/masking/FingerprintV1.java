package io.jenkins.plugins.gitopsapply.plan.masking;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.manifest.YamlNodes;
import io.jenkins.plugins.gitopsapply.plan.Digest;
import io.jenkins.plugins.gitopsapply.plan.Leaves;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/**
 * The first format of {@link Redaction#fingerprint}. Paused Pipelines hold such hashes, so it shares no rule with
 * today's masking, and none of its own may change.
 */
@Restricted(NoExternalUse.class)
public final class FingerprintV1 {
    private static final String MASK = "(masked)";
    private static final Pattern WORD_BREAK = Pattern.compile("[^A-Za-z0-9]+|(?<=[a-z0-9])(?=[A-Z])");
    private static final Pattern SECRET = Pattern.compile(
            "passw(or)?d|passphrase|secret|token|credential|\\b(pass|pwd|dsn|creds)\\b"
                    + "|(api|access|private|signing|encryption|license|master|account|ssh|tls|client) ?key|cert ?key|key ?data|connection ?string|dockerconfig");
    private static final Pattern REFERENCE = Pattern.compile(
            "\\bexisting secret|pull secrets?$|\\b(name|names|namespace|ref|path|file|enabled|ttl|length)$");
    private static final Pattern URL_PASSWORD = Pattern.compile("(://[^/\\s:@]*:)[^/\\s]+@");
    private static final Pattern KEY_AND_VALUE = Pattern.compile("(?m)([\\w.-]++)[\"']?[ \\t]*:[ \\t]+(\\S.*)$");

    private FingerprintV1() {}

    public static String of(JsonNode tree, Set<String> secretPaths) {
        return Digest.fingerprint(masked(tree, "", "", false, secretPaths));
    }

    private static JsonNode masked(JsonNode node, String path, String key, boolean secret, Set<String> secretPaths) {
        if (node.isObject()) {
            ObjectNode copy = Json.object();
            for (String inner : Json.keys(node)) {
                boolean hidden = secret
                        || hides(
                                inner,
                                node.path("name").asText(),
                                node.path("kind").asText());
                copy.set(inner, masked(node.path(inner), Json.pointer(path, inner), inner, hidden, secretPaths));
            }
            return copy;
        }
        if (node.isArray()) {
            ArrayNode copy = Json.array();
            node.forEach(item -> copy.add(masked(item, Leaves.item(path, copy.size(), item), "", secret, secretPaths)));
            return copy;
        }
        if (node.isNull() || node.asText().isEmpty()) {
            return node;
        }
        if ((secret && !node.isBoolean()) || secretPaths.contains(path)) {
            return TextNode.valueOf(MASK);
        }
        String text = key.equals("values") || key.equals("patch") ? maskedYaml(node.asText()) : node.asText();
        return node.isTextual() ? TextNode.valueOf(maskedUrls(text)) : node;
    }

    /** The test spares the pattern most of a CRD's long descriptions. */
    private static String maskedUrls(String text) {
        return text.contains("://") ? URL_PASSWORD.matcher(text).replaceAll("$1" + MASK + "@") : text;
    }

    private static String maskedYaml(String text) {
        var spans = new ArrayList<SecretSpan>();
        var seen = new HashSet<Map.Entry<Node, Boolean>>();
        YamlNodes.ofEmbedded(text)
                .ifPresentOrElse(
                        roots -> roots.forEach(root -> find(root, false, text, seen, spans)),
                        () -> KEY_AND_VALUE
                                .matcher(text)
                                .results()
                                .filter(line -> isSecret(line.group(1)))
                                .forEach(line -> spans.add(SecretSpan.of(line, 2))));
        return SecretSpan.replace(text, spans, value -> MASK);
    }

    private static void find(
            Node node, boolean secret, String text, Set<Map.Entry<Node, Boolean>> seen, List<SecretSpan> spans) {
        if (!seen.add(Map.entry(node, secret))) {
            return;
        }
        if (node instanceof MappingNode mapping) {
            String name = sibling(mapping, "name") + sibling(mapping, "path");
            String kind = sibling(mapping, "kind");
            for (NodeTuple entry : mapping.getValue()) {
                boolean hidden = secret || hides(YamlNodes.text(entry.getKeyNode()), name, kind);
                find(entry.getValueNode(), hidden, text, seen, spans);
            }
        } else if (node instanceof SequenceNode sequence) {
            sequence.getValue().forEach(item -> find(item, secret, text, seen, spans));
        } else if (secret
                && node instanceof ScalarNode scalar
                && !scalar.getValue().matches("|true|false")) {
            int start = text.offsetByCodePoints(0, scalar.getStartMark().getIndex());
            int end = text.offsetByCodePoints(0, scalar.getEndMark().getIndex());
            spans.add(new SecretSpan(
                    start, start + text.substring(start, end).stripTrailing().length(), ""));
        }
    }

    private static String sibling(MappingNode mapping, String key) {
        return mapping.getValue().stream()
                .filter(entry -> YamlNodes.text(entry.getKeyNode()).equals(key))
                .map(entry -> YamlNodes.text(entry.getValueNode()))
                .collect(joining());
    }

    private static boolean hides(String key, String name, String kind) {
        return isSecret(key)
                || switch (key) {
                    case "value", "string", "array", "map" -> isSecret(name);
                    case "data", "stringData" -> kind.equals("Secret");
                    default -> key.equals(Redaction.LAST_APPLIED);
                };
    }

    private static boolean isSecret(String name) {
        String words = WORD_BREAK.matcher(name).replaceAll(" ").strip().toLowerCase(Locale.ROOT);
        return SECRET.matcher(words).find() && !REFERENCE.matcher(words).find();
    }
}
