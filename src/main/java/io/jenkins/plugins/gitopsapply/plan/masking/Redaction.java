package io.jenkins.plugins.gitopsapply.plan.masking;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.plan.Digest;
import io.jenkins.plugins.gitopsapply.plan.Leaves;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Copies a tree, in the same shape, with its secret values masked. */
@Restricted(NoExternalUse.class)
public final class Redaction {
    private static final Set<String> YAML_TEXT_KEYS = Set.of("values", "patch");
    private static final Pattern DOCUMENT_START = Pattern.compile("(?m)^(?=---\\s*$)");
    private static final Pattern CRD = Pattern.compile("(?m)^kind: CustomResourceDefinition$");
    /** The annotation in which kubectl keeps a copy of a whole object, its secrets too. */
    public static final String LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

    private final Secrets secrets;
    private final Set<String> secretPaths;
    private final UnaryOperator<String> mask;

    /**
     * @param secretPaths {@link Leaves} to mask whole, whatever their names
     * @param mask gives what to show in place of a value
     */
    public Redaction(Secrets secrets, Set<String> secretPaths, UnaryOperator<String> mask) {
        this.secrets = secrets;
        this.secretPaths = secretPaths;
        this.mask = mask;
    }

    /** Masks keys too, and adds the values that it hides to {@code secrets}. */
    public static JsonNode of(JsonNode tree, Secrets secrets, Set<String> secretPaths) {
        return new MaskedKeys(secrets).inTree(new Redaction(secrets, secretPaths, value -> Secrets.MASK).apply(tree));
    }

    /** Masks the text of a YAML file, and leaves the rest as written. */
    public static String ofYaml(String text, Secrets secrets) {
        return ofYaml(text, secrets, value -> {});
    }

    /** @param hidden receives each value that is masked */
    public static String ofYaml(String text, Secrets secrets, Consumer<String> hidden) {
        var redaction = new Redaction(secrets, Set.of(), value -> {
            hidden.accept(value);
            return Secrets.MASK;
        });
        return DOCUMENT_START
                .splitAsStream(text)
                .map(document ->
                        isSchema(document) ? redaction.replace(document, List.of()) : redaction.inText(document, true))
                .collect(joining());
    }

    /** Tells whether {@link #ofYaml} masks all from one offset to another of this text, because of where that stands. */
    public static BiPredicate<Integer, Integer> secretPartsOfYaml(String text) {
        var spans = new ArrayList<SecretSpan>();
        int offset = 0;
        for (String document : DOCUMENT_START.splitAsStream(text).toList()) {
            for (SecretSpan span : isSchema(document) ? List.<SecretSpan>of() : TextSecrets.find(document, true, 0)) {
                spans.add(new SecretSpan(offset + span.start(), offset + span.end(), span.value()));
            }
            offset += document.length();
        }
        return (start, end) -> spans.stream().anyMatch(span -> span.start() <= start && end <= span.end());
    }

    /** A schema has fields with names such as "password", but no values for them. */
    private static boolean isSchema(String document) {
        return CRD.matcher(document).find();
    }

    /** A hash that tells trees apart by all but their secrets, and is safe to store. */
    public static String fingerprint(JsonNode tree, Set<String> secretPaths) {
        // A schema holds no secret, and the digest of every Flux plan covers several, so they keep their first hash.
        return tree.path("kind").asText().equals("CustomResourceDefinition")
                ? FingerprintV1.of(tree, secretPaths)
                : Digest.fingerprint(of(tree, new Secrets(), secretPaths));
    }

    public JsonNode apply(JsonNode tree) {
        return copy(tree, "", SecretScope.OPEN, false);
    }

    private JsonNode copy(JsonNode node, String path, SecretScope scope, boolean yaml) {
        if (node.isObject()) {
            ObjectNode copy = Json.object();
            node.properties().forEach(entry -> {
                String key = entry.getKey();
                SecretScope inner = scope.ofEntry(key, entry.getValue(), node);
                copy.set(key, copy(entry.getValue(), Json.pointer(path, key), inner, YAML_TEXT_KEYS.contains(key)));
            });
            return copy;
        }
        if (node.isArray()) {
            ArrayNode copy = Json.array();
            node.forEach(item -> {
                SecretScope inner = scope.ofItem(node.path(copy.size() - 1).asText(), item.asText());
                copy.add(copy(item, Leaves.item(path, copy.size(), item), inner, false));
            });
            return copy;
        }
        String text = node.isNull() ? "" : node.asText();
        if (text.isEmpty()) {
            return node;
        }
        boolean secret = secretPaths.contains(path) || (!node.isBoolean() && scope.hides(text));
        String shown = secret ? hide(text) : inText(text, yaml);
        return shown.equals(text) ? node : TextNode.valueOf(shown);
    }

    private String inText(String text, boolean yaml) {
        List<SecretSpan> named = TextSecrets.find(text, yaml, 0);
        named.forEach(span -> secrets.suspect(span.value()));
        return replace(text, named);
    }

    private String replace(String text, List<SecretSpan> named) {
        var spans = new ArrayList<>(named);
        spans.addAll(UrlSecrets.find(text));
        spans.addAll(secrets.findGiven(text));
        return SecretSpan.replace(text, spans, mask);
    }

    private String hide(String value) {
        secrets.suspect(value);
        return mask.apply(value);
    }
}
