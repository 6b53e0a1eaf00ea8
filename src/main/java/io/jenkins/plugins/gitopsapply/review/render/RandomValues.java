package io.jenkins.plugins.gitopsapply.review.render;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.manifest.KeyPath;
import io.jenkins.plugins.gitopsapply.plan.TreeDiff;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** The values of one resource that differ between two renders of the same source. */
record RandomValues(JsonNode first, JsonNode second) {
    static final String MARK = "(random)";

    List<KeyPath> paths() {
        return TreeDiff.of(first, second).stream()
                .filter(difference -> difference.from() != null)
                .map(difference -> path(requireNonNull(difference.from())).namedIn(first))
                .toList();
    }

    private static KeyPath path(String pointer) {
        var steps = new ArrayList<String>();
        for (JsonPointer rest = JsonPointer.compile(pointer); !rest.matches(); rest = rest.tail()) {
            steps.add(rest.getMatchingProperty());
        }
        return new KeyPath(steps);
    }

    /** A copy of any render of this resource, with a mark in place of each random value. */
    JsonNode markIn(JsonNode resource) {
        JsonNode copy = resource.deepCopy();
        for (KeyPath path : paths()) {
            JsonNode parent = path.parent().in(copy);
            String marked = marked(
                    path.in(copy).asText(),
                    path.in(first).asText(),
                    path.in(second).asText());
            if (parent instanceof ArrayNode list) {
                KeyPath.positions(list, path.last()).forEach(position -> list.set(position, marked));
            } else if (parent instanceof ObjectNode object && object.has(path.last())) {
                object.put(path.last(), marked);
            }
        }
        return copy;
    }

    /** A configuration file with one random setting may have real changes in its other lines. */
    private static String marked(String text, String one, String other) {
        List<String> lines = one.lines().toList();
        List<String> others = other.lines().toList();
        if (lines.size() < 2 || lines.size() != others.size()) {
            return MARK;
        }
        List<String> keys = IntStream.range(0, lines.size())
                .filter(i -> !lines.get(i).equals(others.get(i)))
                .mapToObj(i -> Optional.of(lines.get(i).replaceFirst("^([^:=]*[:=](?=.*[^=])\\s*)?.*", "$1"))
                        .filter(others.get(i)::startsWith)
                        .orElse(""))
                .toList();
        return keys.contains("")
                ? MARK
                : text.lines()
                        .map(line -> keys.stream()
                                .filter(line::startsWith)
                                .findFirst()
                                .map(key -> key + MARK)
                                .orElse(line))
                        .collect(joining("\n", "", "\n"));
    }
}
