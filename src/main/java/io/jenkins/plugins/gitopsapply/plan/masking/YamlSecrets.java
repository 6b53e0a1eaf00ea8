package io.jenkins.plugins.gitopsapply.plan.masking;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.manifest.YamlNodes;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** Finds the secret values in YAML or JSON that is held as text, such as Helm's {@code values}. */
final class YamlSecrets {
    /** Of texts within texts. */
    private static final int MAX_DEPTH = 4;

    private final String text;
    private final int depth;
    /** The parser counts code points, and a string counts chars. */
    private final int[] offsets;

    private final List<SecretSpan> spans = new ArrayList<>();
    private final Set<Integer> keyEnds = new HashSet<>();
    private final Map<Node, Set<SecretScope>> visited = new HashMap<>();
    private final Map<Node, JsonNode> outlines = new HashMap<>();

    /** It finds nothing in a text that is not YAML. */
    YamlSecrets(String text, int depth) {
        this.text = text;
        this.depth = depth;
        offsets = IntStream.rangeClosed(0, text.length())
                .filter(i -> i == text.length() || !Character.isLowSurrogate(text.charAt(i)))
                .toArray();
        if (depth <= MAX_DEPTH) {
            YamlNodes.ofEmbedded(text).stream()
                    .flatMap(List::stream)
                    .filter(root -> !(root instanceof ScalarNode))
                    .forEach(root -> visit(root, SecretScope.OPEN));
        }
    }

    List<SecretSpan> spans() {
        return spans;
    }

    /** Whether a key ends here, whose value has then been checked. */
    boolean hasKeyEndingAt(int offset) {
        return keyEnds.contains(offset);
    }

    private void visit(Node node, SecretScope scope) {
        if (!visited.computeIfAbsent(node, first -> EnumSet.noneOf(SecretScope.class))
                .add(scope)) {
            return;
        }
        if (node instanceof MappingNode mapping) {
            for (NodeTuple entry : mapping.getValue()) {
                Node value = entry.getValueNode();
                keyEnds.add(offset(entry.getKeyNode().getEndMark()));
                visit(value, scope.ofEntry(YamlNodes.text(entry.getKeyNode()), outline(value), outline(mapping)));
            }
        } else if (node instanceof SequenceNode sequence) {
            String previous = "";
            for (Node item : sequence.getValue()) {
                visit(item, scope.ofItem(previous, YamlNodes.text(item)));
                previous = YamlNodes.text(item);
            }
        } else if (node instanceof ScalarNode scalar) {
            scalar(scalar, scope);
        }
    }

    private void scalar(ScalarNode scalar, SecretScope scope) {
        String value = scalar.getValue();
        int start = offset(scalar.getStartMark());
        String written = text.substring(start, offset(scalar.getEndMark())).stripTrailing();
        var whole = new SecretSpan(start, start + written.length(), value);
        if (scope.hides(value)) {
            spans.add(whole);
        } else if (scalar.getScalarStyle() == DumperOptions.ScalarStyle.LITERAL && written.contains("\n")) {
            int body = written.indexOf('\n') + 1;
            include(written.substring(body), start + body);
        } else if (!written.contains(value)) {
            // With escapes or folded lines, a place in the value is no place in the text.
            if (!TextSecrets.find(value, false, depth + 1).isEmpty()) {
                spans.add(whole);
            }
        } else if (TextSecrets.looksStructured(value)) {
            include(value, start + written.indexOf(value));
        }
    }

    private void include(String inner, int start) {
        var found = new YamlSecrets(inner, depth + 1);
        found.spans.forEach(span -> spans.add(new SecretSpan(start + span.start(), start + span.end(), span.value())));
        found.keyEnds.forEach(end -> keyEnds.add(start + end));
    }

    /** The first level of a node. */
    private JsonNode outline(Node node) {
        if (!(node instanceof MappingNode mapping)) {
            return TextNode.valueOf(YamlNodes.text(node));
        }
        return outlines.computeIfAbsent(node, first -> {
            ObjectNode outline = Json.object();
            mapping.getValue()
                    .forEach(entry ->
                            outline.put(YamlNodes.text(entry.getKeyNode()), YamlNodes.text(entry.getValueNode())));
            return outline;
        });
    }

    private int offset(Mark mark) {
        return offsets[mark.getIndex()];
    }
}
