package io.jenkins.plugins.gitopsapply.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.io.StringWriter;
import java.util.List;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Writes a tree as block YAML, for people to read. */
@Restricted(NoExternalUse.class)
public final class YamlText {
    private YamlText() {}

    /** A missing node gives no text. */
    public static String of(JsonNode tree) {
        if (tree.isMissingNode()) {
            return "";
        }
        var options = new DumperOptions();
        options.setSplitLines(false);
        options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
        var text = new StringWriter();
        new Yaml(options).serialize(node(tree), text);
        return text.toString();
    }

    public static Node node(JsonNode tree) {
        if (tree.isObject()) {
            List<NodeTuple> entries = tree.properties().stream()
                    .map(entry -> new NodeTuple(string(entry.getKey()), node(entry.getValue())))
                    .toList();
            return new MappingNode(Tag.MAP, entries, DumperOptions.FlowStyle.BLOCK);
        }
        if (tree.isArray()) {
            return new SequenceNode(
                    Tag.SEQ, Json.items(tree).map(YamlText::node).toList(), DumperOptions.FlowStyle.BLOCK);
        }
        if (tree.isTextual()) {
            return string(tree.asText());
        }
        Tag tag =
                tree.isNull() ? Tag.NULL : tree.isBoolean() ? Tag.BOOL : tree.isIntegralNumber() ? Tag.INT : Tag.FLOAT;
        return new ScalarNode(tag, tree.asText(), null, null, DumperOptions.ScalarStyle.PLAIN);
    }

    private static Node string(String text) {
        var style = text.contains("\n")
                ? DumperOptions.ScalarStyle.LITERAL
                : PlainScalar.parse(text).isTextual()
                        ? DumperOptions.ScalarStyle.PLAIN
                        : DumperOptions.ScalarStyle.DOUBLE_QUOTED;
        return new ScalarNode(Tag.STR, text, null, null, style);
    }
}
