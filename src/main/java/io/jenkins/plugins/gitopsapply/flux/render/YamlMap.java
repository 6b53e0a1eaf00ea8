package io.jenkins.plugins.gitopsapply.flux.render;

import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.manifest.YamlText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** A YAML mapping that is edited in place, so that every value left alone keeps its quoting and line breaks. */
record YamlMap(MappingNode node) {
    static YamlMap empty() {
        return new YamlMap(new MappingNode(Tag.MAP, new ArrayList<>(), DumperOptions.FlowStyle.BLOCK));
    }

    static Node scalar(String text) {
        return YamlText.node(TextNode.valueOf(text));
    }

    private Optional<Node> get(String key) {
        return node.getValue().stream()
                .filter(entry -> key(entry).equals(key))
                .map(NodeTuple::getValueNode)
                .findFirst();
    }

    boolean has(String key) {
        return get(key).isPresent();
    }

    /** The text at a path of keys; empty where there is none. */
    String text(String... path) {
        Node value = get(path[0]).orElse(null);
        if (path.length > 1) {
            return value instanceof MappingNode inner
                    ? new YamlMap(inner).text(Arrays.copyOfRange(path, 1, path.length))
                    : "";
        }
        return value instanceof ScalarNode scalar ? scalar.getValue() : "";
    }

    /** The mapping under a key, which is added if it is missing. */
    YamlMap map(String key) {
        if (get(key).orElse(null) instanceof MappingNode inner) {
            return new YamlMap(inner);
        }
        YamlMap added = empty();
        put(key, added.node);
        return added;
    }

    List<YamlMap> maps(String key) {
        return items(key, MappingNode.class).map(YamlMap::new).toList();
    }

    List<String> texts(String key) {
        return items(key, ScalarNode.class).map(ScalarNode::getValue).toList();
    }

    private <T> Stream<T> items(String key, Class<T> type) {
        return get(key).orElse(null) instanceof SequenceNode list
                ? list.getValue().stream().filter(type::isInstance).map(type::cast)
                : Stream.empty();
    }

    YamlMap put(String key, String text) {
        put(key, scalar(text));
        return this;
    }

    /** An empty list removes the key. */
    void putList(String key, List<? extends Node> items) {
        remove(key);
        if (!items.isEmpty()) {
            put(key, new SequenceNode(Tag.SEQ, List.copyOf(items), DumperOptions.FlowStyle.BLOCK));
        }
    }

    private void put(String key, Node value) {
        remove(key);
        long before = node.getValue().stream()
                .takeWhile(entry -> key(entry).compareTo(key) < 0)
                .count();
        node.getValue().add((int) before, new NodeTuple(scalar(key), value));
    }

    private void remove(String key) {
        node.getValue().removeIf(entry -> key(entry).equals(key));
    }

    private static String key(NodeTuple entry) {
        return entry.getKeyNode() instanceof ScalarNode key ? key.getValue() : "";
    }

    String kind() {
        return text("kind");
    }

    String name() {
        return text("metadata", "name");
    }

    String label(String name) {
        return text("metadata", "labels", name);
    }
}
