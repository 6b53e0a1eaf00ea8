package io.jenkins.plugins.gitopsapply.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.InputLimit;
import io.jenkins.plugins.gitopsapply.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** Builds the trees of one text from YAML nodes: expands aliases, merge keys and variables, and notes origins. */
final class TreeBuilder {

    static final String NO_BREAK_SPACES =
            "Replace the no-break spaces (U+00A0), which come from copying a web page, with normal spaces.";

    private static final Set<Tag> TYPED = Set.of(Tag.INT, Tag.FLOAT, Tag.BOOL, Tag.NULL);

    private final InputText text;
    private final Variables variables;
    private final InputBudget budget;
    private final Problems problems;
    /** Keys repeat, and one copy of each takes less memory. */
    private final Map<String, String> keys = new HashMap<>();

    private SourceLocations origins = new SourceLocations();

    TreeBuilder(InputText text, Variables variables, InputBudget budget, Problems problems) {
        this.text = text;
        this.budget = budget;
        this.variables = variables;
        this.problems = problems;
    }

    Optional<Document> document(Node root) {
        origins = new SourceLocations(variables.expected());
        // A bare list is what `argocd app list -o json` prints.
        JsonNode tree = root instanceof SequenceNode
                ? Json.object().put("kind", "List").set("items", build(root, "/items", line(root), 0))
                : build(root, "", line(root), 0);
        if (tree instanceof ObjectNode object) {
            return Optional.of(new Document(text, object, origins, ""));
        }
        if (!tree.isNull()) {
            problem(root, "this is a single value, not a manifest. Write a mapping with kind, metadata and spec.");
        }
        return Optional.empty();
    }

    private JsonNode build(Node node, String pointer, int line, int depth) {
        spend(node, depth, pointer.length());
        if (node instanceof ScalarNode scalar) {
            return scalar(scalar, pointer, line);
        }
        origins.put(pointer, SourceLocation.at(line));
        if (node instanceof SequenceNode sequence) {
            ArrayNode array = Json.array();
            sequence.getValue()
                    .forEach(item -> array.add(build(item, pointer + "/" + array.size(), line(item), depth + 1)));
            return array;
        }
        ObjectNode object = Json.object();
        entries((MappingNode) node, depth)
                .forEach((key, entry) -> object.set(
                        key,
                        build(entry.getValueNode(), Json.pointer(pointer, key), line(entry.getKeyNode()), depth + 1)));
        return object;
    }

    private void spend(Node node, int depth, int length) {
        if (InputLimit.DEPTH.isExceededBy(depth)) {
            throw YamlNodes.tooDeep(text.location(line(node)));
        }
        budget.spend(
                length + (node instanceof ScalarNode scalar ? scalar.getValue().length() : 0),
                () -> text.location(line(node)));
    }

    /** A mapping's own keys override merged ones, and earlier merged ones override later ones. */
    private Map<String, NodeTuple> entries(MappingNode mapping, int depth) {
        var entries = new LinkedHashMap<String, NodeTuple>();
        var merged = new ArrayList<Node>();
        for (NodeTuple entry : mapping.getValue()) {
            if (!(entry.getKeyNode() instanceof ScalarNode key)) {
                problem(entry.getKeyNode(), "a key must be text. Put a value that starts with {{ in quotes.");
            } else if (key.getTag().equals(Tag.MERGE)) {
                merged.addAll(
                        entry.getValueNode() instanceof SequenceNode list
                                ? list.getValue()
                                : List.of(entry.getValueNode()));
            } else {
                add(key, entry, entries);
            }
        }
        for (Node source : merged) {
            if (source instanceof MappingNode other) {
                spend(other, depth + 1, other.getValue().size());
                entries(other, depth + 1).forEach(entries::putIfAbsent);
            } else {
                problem(source, "<< can only merge mappings. Point it at an anchor on a mapping.");
            }
        }
        return entries;
    }

    private void add(ScalarNode key, NodeTuple entry, Map<String, NodeTuple> entries) {
        if (variables.usedIn(key.getValue())) {
            problem(
                    key,
                    "the key " + key.getValue()
                            + " uses a variable, but only values can. Write the key without a variable.");
        }
        if (key.isPlain() && key.getValue().startsWith("\u00A0")) {
            problem(key, "this line is not indented as it looks. " + NO_BREAK_SPACES);
        }
        NodeTuple first = entries.putIfAbsent(keys.computeIfAbsent(key.getValue(), name -> name), entry);
        if (first != null) {
            problem(
                    key,
                    "duplicate key \"" + key.getValue() + "\", first on line " + line(first.getKeyNode())
                            + ". Remove one, or put --- between two manifests.");
        }
    }

    private JsonNode scalar(ScalarNode scalar, String pointer, int line) {
        String written = scalar.getValue();
        boolean substituted = variables.usedIn(written);
        String value = substituted ? variables.expand(written) : written;
        JsonNode json = substituted && written.stripLeading().startsWith("{")
                ? Json.mapText(Json.parse(written), variables::expand)
                : MissingNode.getInstance();
        if (substituted) {
            Variables.names(written).forEach(origins::noteUse);
        }
        String unreplaced = substituted ? variables.around(written) : written;
        boolean secret = substituted && variables.secretUsedIn(written);
        origins.put(pointer, new SourceLocation(line, value, unreplaced, substituted, secret, json));
        if (!scalar.getTag().startsWith(Tag.PREFIX)) {
            problem(
                    scalar,
                    "the tag " + scalar.getTag() + " is not supported. Put a value that starts with ! in quotes.");
        }
        boolean plainText = !substituted && YamlNodes.isUntyped(scalar);
        return plainText || TYPED.contains(scalar.getTag()) ? PlainScalar.parse(value) : TextNode.valueOf(value);
    }

    private void problem(Node node, String message) {
        problems.add(text.location(line(node)) + ": " + message);
    }

    private static int line(Node node) {
        return node.getStartMark().getLine() + 1;
    }
}
