package io.jenkins.plugins.gitopsapply.review.render;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.manifest.KeyPath;
import io.jenkins.plugins.gitopsapply.plan.TreeDiff;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The values of one resource that differ between two renders of the same source.
 *
 * @param second empty where there can be no second render
 */
record RandomValues(JsonNode first, Optional<JsonNode> second) {

    /**
     * Both sides of a resource, each with marks for its own random values.
     *
     * @param paths those that are random on both sides
     */
    record Marked(JsonNode before, JsonNode after, List<KeyPath> paths) {}

    Marked markWith(RandomValues after) {
        Map<KeyPath, RandomText> old = texts();
        Map<KeyPath, RandomText> wanted = after.texts();
        complete(old, after, wanted);
        after.complete(wanted, this, old);
        if (!RandomText.movedWords(List.copyOf(old.values()))
                .equals(RandomText.movedWords(List.copyOf(wanted.values())))) {
            return new Marked(first, after.first, List.of());
        }
        JsonNode markedBefore = mark(old, wanted);
        JsonNode markedAfter = after.mark(wanted, old);
        boolean same = markedBefore.equals(markedAfter);
        return new Marked(
                markedBefore,
                markedAfter,
                wanted.keySet().stream()
                        .filter(path -> same || old.containsKey(path))
                        .toList());
    }

    private Map<KeyPath, RandomText> texts() {
        var texts = new LinkedHashMap<KeyPath, RandomText>();
        JsonNode again = second.orElse(first);
        for (TreeDiff.Difference difference : TreeDiff.of(first, again)) {
            String from = difference.from();
            String to = difference.to();
            if (from != null
                    && to != null
                    && first.at(from).isValueNode()
                    && again.at(to).isValueNode()) {
                texts.put(
                        path(from).namedIn(first),
                        RandomText.of(first.at(from).asText(), again.at(to).asText()));
            }
        }
        return texts;
    }

    private static KeyPath path(String pointer) {
        var steps = new ArrayList<String>();
        for (JsonPointer rest = JsonPointer.compile(pointer); !rest.matches(); rest = rest.tail()) {
            steps.add(rest.getMatchingProperty());
        }
        return new KeyPath(steps);
    }

    /**
     * Adds the values that have the form of the other side's random ones, where this side cannot tell: it has no second
     * render, or the value is a time, which two renders in one second share.
     */
    private void complete(Map<KeyPath, RandomText> own, RandomValues other, Map<KeyPath, RandomText> others) {
        others.forEach((path, known) -> {
            if (!own.containsKey(path) && path.in(first).isValueNode()) {
                RandomText guess = RandomText.of(
                        path.in(first).asText(), path.in(other.first).asText());
                if (guess.hasFormOf(known)
                        && (second.isEmpty() || (guess.differsOnlyInTimes() && known.differsOnlyInTimes()))) {
                    own.put(path, guess);
                }
            }
        });
    }

    private JsonNode mark(Map<KeyPath, RandomText> own, Map<KeyPath, RandomText> others) {
        JsonNode copy = first.deepCopy();
        // A path may pick an item by a name that is marked too, so all are followed before any is written.
        Map<KeyPath, JsonNode> parents = new LinkedHashMap<>();
        own.keySet().forEach(path -> parents.put(path, path.parent().in(copy)));
        own.forEach((path, text) -> {
            String marked = text.markedBeside(others.getOrDefault(path, text));
            if (parents.get(path) instanceof ArrayNode list) {
                KeyPath.positions(list, path.last()).forEach(position -> list.set(position, marked));
            } else if (parents.get(path) instanceof ObjectNode object) {
                object.put(path.last(), marked);
            }
        });
        return copy;
    }
}
