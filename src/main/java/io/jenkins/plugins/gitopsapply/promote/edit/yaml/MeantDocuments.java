package io.jenkins.plugins.gitopsapply.promote.edit.yaml;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.manifest.KeyPath;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a file's documents must mean after an edit. It is worked out on trees, apart from the edit of the text. */
final class MeantDocuments {
    private final YamlFile file;
    private final ArrayNode documents = Json.array();

    MeantDocuments(YamlFile file) {
        this.file = file;
        file.documents().forEach(document -> documents.add(document.<JsonNode>deepCopy()));
    }

    /** @param empties whether a removal leaves null in the place of the collection */
    void apply(Assignment assignment, boolean empties) {
        ScalarValue value = assignment.value();
        JsonNode document = documents.get(assignment.document());
        KeyPath path = assignment.path();
        if (value != null) {
            documents.set(assignment.document(), put(document, assignment, 0, value.value()));
            return;
        }
        JsonNode parent = path.parent().in(document);
        if (parent instanceof ObjectNode object) {
            object.remove(path.last());
        } else if (parent instanceof ArrayNode list) {
            KeyPath.positions(list, path.last()).stream().findFirst().ifPresent(list::remove);
        }
        if (empties) {
            var emptied = new Assignment(assignment.document(), path.parent(), null);
            documents.set(assignment.document(), put(document, emptied, 0, NullNode.getInstance()));
        }
    }

    private JsonNode put(JsonNode node, Assignment assignment, int depth, JsonNode value) {
        KeyPath path = assignment.path();
        if (depth == path.size()) {
            if (node.isContainerNode() && !(value.isNull() && node.isEmpty()) && assignment.value() != null) {
                throw refusal(assignment, depth, "is a list or a mapping, not a single value", "Name a key inside it.");
            }
            return value;
        }
        String step = path.steps().get(depth);
        JsonNode parent = node.isNull() || node.isMissingNode()
                ? YamlStyle.startsList(path.skip(depth)) ? Json.array() : Json.object()
                : node;
        if (parent instanceof ObjectNode object && !step.startsWith(KeyPath.BY_NAME)) {
            return object.set(step, put(object.path(step), assignment, depth + 1, value));
        }
        if (!(parent instanceof ArrayNode list)) {
            String problem = parent.isObject() ? "is a mapping, not a list" : "is a single value, so it has no " + step;
            throw refusal(assignment, depth, problem, "Correct the key.");
        }
        int index = KeyPath.positions(list, step).stream().findFirst().orElse(list.size());
        if (index < list.size()) {
            list.set(index, put(list.get(index), assignment, depth + 1, value));
        } else if (step.startsWith(KeyPath.BY_NAME)
                && depth + 1 < path.size()
                && !path.skip(depth + 1).equals(KeyPath.of("name"))) {
            ObjectNode item = Json.object().put("name", step.substring(KeyPath.BY_NAME.length()));
            list.add(put(item, assignment, depth + 1, value));
        } else if (step.equals(Integer.toString(index))) {
            list.add(put(MissingNode.getInstance(), assignment, depth + 1, value));
        } else {
            throw refusal(
                    assignment,
                    depth,
                    "is a list, and has no item " + step,
                    "Pick an item with [name=…] or with its position, which starts at [0], and then a key of it.");
        }
        return list;
    }

    private Failure refusal(Assignment assignment, int depth, String problem, String remedy) {
        KeyPath path = assignment.path().first(depth);
        return Failure.invalid(
                file.place(assignment.document(), path) + ": " + (depth == 0 ? "the document" : path) + " " + problem
                        + ".",
                remedy);
    }

    /** Refuses a result that means anything else. */
    void require(YamlFile edited, Assignment first) {
        List<JsonNode> result = edited.documents();
        for (int i = 0; i < result.size(); i++) {
            if (!result.get(i).equals(documents.get(i))) {
                KeyPath other = difference(documents.get(i), result.get(i), KeyPath.ROOT);
                if (!other.in(documents.get(i)).equals(other.in(file.documents().get(i)))) {
                    throw file.cannotEdit(first);
                }
                throw Failure.invalid(
                        file.place(first.document(), first.path()) + ": changing " + first.path()
                                + " would also change " + other + " (" + file.place(i, other) + ").",
                        "If they share a YAML anchor, give each its own value.");
            }
        }
    }

    private static KeyPath difference(JsonNode meant, JsonNode result, KeyPath path) {
        Stream<String> steps = meant.isArray()
                ? IntStream.range(0, meant.size()).mapToObj(Integer::toString)
                : Stream.concat(Json.keys(meant).stream(), Json.keys(result).stream());
        return steps.map(KeyPath::of)
                .filter(step -> !step.in(meant).equals(step.in(result)))
                .findFirst()
                .map(step -> difference(step.in(meant), step.in(result), path.then(step)))
                .orElse(path);
    }
}
