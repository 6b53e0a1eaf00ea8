package io.jenkins.plugins.gitopsapply.plan;

import static java.util.stream.Collectors.joining;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.manifest.Text;
import io.jenkins.plugins.gitopsapply.manifest.YamlNodes;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** Masks secret values inside YAML that is held as text, such as Helm's {@code values}, and leaves the rest as written. */
final class YamlRedaction {
    private static final Pattern KEY_AND_VALUE = Pattern.compile("(?m)([\\w.-]++)([\"']?[ \\t]*:[ \\t]+)(\\S.*)$");

    private final NavigableMap<Integer, ScalarNode> hidden = new TreeMap<>();
    private final Set<Node> seenOpen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Set<Node> seenSecret = Collections.newSetFromMap(new IdentityHashMap<>());

    private YamlRedaction() {}

    static String of(String text, UnaryOperator<String> mask) {
        var redaction = new YamlRedaction();
        try {
            YamlNodes.all(Text.of("", text)).forEach(node -> redaction.visit(node, false));
        } catch (YAMLException | Failure e) {
            return byLine(text, mask);
        }
        var shown = new StringBuilder(text);
        for (ScalarNode scalar : redaction.hidden.descendingMap().values()) {
            int start = text.offsetByCodePoints(0, scalar.getStartMark().getIndex());
            int end = text.offsetByCodePoints(0, scalar.getEndMark().getIndex());
            shown.replace(
                    start, start + text.substring(start, end).stripTrailing().length(), mask.apply(scalar.getValue()));
        }
        return shown.toString();
    }

    /** For text that is not YAML until a template has been run over it. */
    private static String byLine(String text, UnaryOperator<String> mask) {
        return KEY_AND_VALUE
                .matcher(text)
                .replaceAll(line -> Matcher.quoteReplacement(
                        SecretName.matches(line.group(1))
                                ? line.group(1) + line.group(2) + mask.apply(line.group(3))
                                : line.group()));
    }

    private void visit(Node node, boolean secret) {
        if (!(secret ? seenSecret : seenOpen).add(node)) {
            return;
        }
        if (node instanceof MappingNode mapping) {
            String name = sibling(mapping, "name") + sibling(mapping, "path");
            String kind = sibling(mapping, "kind");
            for (NodeTuple entry : mapping.getValue()) {
                visit(entry.getValueNode(), secret || Redaction.hides(text(entry.getKeyNode()), name, kind));
            }
        } else if (node instanceof SequenceNode sequence) {
            sequence.getValue().forEach(item -> visit(item, secret));
        } else if (secret
                && node instanceof ScalarNode scalar
                && !scalar.getValue().matches("|true|false")) {
            hidden.put(scalar.getStartMark().getIndex(), scalar);
        }
    }

    private static String sibling(MappingNode mapping, String key) {
        return mapping.getValue().stream()
                .filter(entry -> text(entry.getKeyNode()).equals(key))
                .map(entry -> text(entry.getValueNode()))
                .collect(joining());
    }

    private static String text(Node node) {
        return node instanceof ScalarNode scalar ? scalar.getValue() : "";
    }
}
