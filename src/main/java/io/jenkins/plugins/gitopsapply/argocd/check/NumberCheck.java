package io.jenkins.plugins.gitopsapply.argocd.check;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.PlainScalar;
import io.jenkins.plugins.gitopsapply.manifest.YamlNodes;
import java.math.BigDecimal;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/**
 * Finds the numbers whose spelling would change, such as 1.10. It runs after the type check, which makes text of a
 * number in a text field.
 */
@Restricted(NoExternalUse.class)
public record NumberCheck(ValueProblems valueProblems) {
    private static final Pattern VERSION_KEY = Pattern.compile(
            "(?:(?i:tag|version|revision)s?|(?:^|[^A-Za-z])(?i:sha|commit|ref|branch|release)|Sha|Commit|Branch|Release)$");
    /** Helm reads each number in values as a float, which a template prints with an exponent from here on. */
    private static final BigDecimal HELM_EXPONENT = BigDecimal.valueOf(1_000_000);

    public void check() {
        Document document = valueProblems.document();
        Json.scalars(document.tree()).forEach((pointer, value) -> {
            if (value.isNumber()) {
                String key = pointer.replaceFirst("(/\\d+)*$", "").replaceFirst(".*/", "");
                check(pointer, key, document.origin(pointer).spelling(), false);
            } else if (pointer.endsWith("/helm/values")) {
                YamlNodes.ofEmbedded(value.asText()).stream()
                        .flatMap(List::stream)
                        .forEach(root -> checkText(pointer, "", root, new HashSet<>()));
            }
        });
    }

    private void checkText(String pointer, String key, Node node, Set<Node> seen) {
        if (node instanceof ScalarNode scalar) {
            if (YamlNodes.isUntyped(scalar)) {
                check(pointer, key, scalar.getValue(), true);
            }
        } else if (seen.add(node)) {
            if (node instanceof MappingNode mapping) {
                mapping.getValue()
                        .forEach(entry ->
                                checkText(pointer, YamlNodes.text(entry.getKeyNode()), entry.getValueNode(), seen));
            } else if (node instanceof SequenceNode sequence) {
                sequence.getValue().forEach(item -> checkText(pointer, key, item, seen));
            }
        }
    }

    private void check(String pointer, String key, String spelling, boolean inText) {
        JsonNode number = PlainScalar.parse(spelling);
        if (!number.isNumber()) {
            return;
        }
        String read = number.decimalValue().stripTrailingZeros().toPlainString();
        boolean respelled = !read.equals(spelling);
        boolean version = VERSION_KEY.matcher(key).find();
        boolean exponent =
                version && pointer.contains("/helm/") && number.decimalValue().compareTo(HELM_EXPONENT) >= 0;
        if (!respelled && !exponent) {
            return;
        }
        boolean quotable = valueProblems.shown(pointer).contains(inText ? spelling : number.asText());
        String subject = (inText ? "sets " + key + " to " : "is ") + (quotable ? "the number " + spelling : "a number");
        String result = !respelled
                ? ", which a Helm template prints with an exponent"
                : quotable ? ", which would become " + read : ", which would be spelled differently";
        String quoted = quotable ? ": \"" + spelling + "\"." : ".";
        if (respelled && version) {
            valueProblems.refuse(pointer, subject + result + ". To keep it as written, quote it" + quoted);
        } else {
            valueProblems.warn(pointer, subject + result + ". If it is text, quote it" + quoted);
        }
    }
}
