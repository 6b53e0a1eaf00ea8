package io.jenkins.plugins.gitopsapply.argocd.write;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdAnnotations;
import io.jenkins.plugins.gitopsapply.argocd.schema.IgnoreRule;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * What a write replaces of an object, as single values, so that the changes of several writers can be joined. An image,
 * a Helm parameter or a finalizer is a value of its own, and any other list is one as a whole.
 *
 * @param values by their paths, whose steps are {@code .key} or {@code [item]}
 */
record ObjectFields(Map<List<String>, JsonNode> values) {
    private static final List<String> METADATA = List.of("labels", "annotations", "finalizers");
    private static final Pattern NAMED_ITEMS = Pattern.compile(
            "\\.metadata\\.finalizers|\\.spec\\.source(s\\[\\d+])?\\.(kustomize\\.images|helm\\.(fileP|p)arameters)");

    /** Annotations that are set and removed all the time, and whose loss does no harm. */
    private static final List<String> TRANSIENT = List.of(
            ArgoCdAnnotations.LAST_WRITE,
            ArgoCdAnnotations.REFRESH,
            ArgoCdAnnotations.SET_REFRESH,
            ArgoCdAnnotations.HYDRATE);

    static ObjectFields of(JsonNode object) {
        var values = new LinkedHashMap<List<String>, JsonNode>();
        for (String key : METADATA) {
            if (!object.path("metadata").path(key).isEmpty()) {
                collect(object.path("metadata").path(key), List.of(".metadata", "." + key), values);
            }
        }
        TRANSIENT.forEach(key -> values.remove(List.of(".metadata", ".annotations", "." + key)));
        collect(object.path("spec"), List.of(".spec"), values);
        return new ObjectFields(values);
    }

    private static void collect(JsonNode node, List<String> path, Map<List<String>, JsonNode> values) {
        if (node.isObject() && !node.isEmpty()) {
            node.properties().forEach(field -> collect(field.getValue(), below(path, "." + field.getKey()), values));
        } else if (path.equals(List.of(".spec", ".sources"))) {
            IntStream.range(0, node.size()).forEach(i -> collect(node.get(i), below(path, "[" + i + "]"), values));
        } else if (node.isArray() && NAMED_ITEMS.matcher(String.join("", path)).matches()) {
            for (JsonNode item : node) {
                int repeats = 0;
                while (values.putIfAbsent(below(path, "[" + IgnoreRule.name(item) + "]" + "'".repeat(repeats)), item)
                        != null) {
                    repeats++;
                }
            }
        } else {
            values.put(path, node);
        }
    }

    private static List<String> below(List<String> path, String step) {
        return Stream.concat(path.stream(), Stream.of(step)).toList();
    }

    /** Such as {@code spec.source.kustomize.images[db]}. */
    static String name(List<String> path) {
        return String.join("", path).substring(1);
    }

    /** A missing node where there is none. */
    JsonNode get(List<String> path) {
        return values.getOrDefault(path, MissingNode.getInstance());
    }

    /** The paths at which the two differ. */
    List<List<String>> differences(ObjectFields other) {
        return Stream.concat(values.keySet().stream(), other.values.keySet().stream())
                .distinct()
                .filter(path -> !get(path).equals(other.get(path)))
                .toList();
    }

    /** @param changes with a missing node for a value to remove */
    ObjectFields with(Map<List<String>, JsonNode> changes) {
        var changed = new LinkedHashMap<>(values);
        changed.putAll(changes);
        changed.values().removeIf(JsonNode::isMissingNode);
        return new ObjectFields(changed);
    }

    /** A copy of an object with this content. */
    ObjectNode in(JsonNode object) {
        JsonNode tree = build(List.copyOf(values.keySet()), 0);
        ObjectNode copy = object.deepCopy();
        ObjectNode metadata = copy.withObjectProperty("metadata").remove(METADATA);
        tree.path("metadata").properties().forEach(field -> metadata.set(field.getKey(), field.getValue()));
        TRANSIENT.forEach(key -> Optional.ofNullable(
                        object.at("/metadata/annotations").get(key))
                .ifPresent(value -> metadata.withObjectProperty("annotations").set(key, value)));
        return copy.set("spec", tree.path("spec"));
    }

    /** Where one writer has put a value and another has put fields below it, the fields win. */
    private JsonNode build(List<List<String>> paths, int depth) {
        Map<String, List<List<String>>> steps = paths.stream()
                .filter(path -> path.size() > depth)
                .collect(Collectors.groupingBy(path -> path.get(depth), LinkedHashMap::new, Collectors.toList()));
        if (steps.isEmpty()) {
            return get(paths.get(0)).deepCopy();
        }
        ObjectNode object = Json.object();
        ArrayNode list = Json.array();
        steps.forEach((step, below) -> {
            if (step.startsWith(".")) {
                object.set(step.substring(1), build(below, depth + 1));
            } else {
                list.add(build(below, depth + 1));
            }
        });
        return list.isEmpty() ? object : list;
    }
}
