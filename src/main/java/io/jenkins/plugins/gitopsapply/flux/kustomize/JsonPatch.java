package io.jenkins.plugins.gitopsapply.flux.kustomize;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;

/** One operation of RFC 6902, as kustomize carries it out. */
final class JsonPatch {
    private final KustomizationValue operation;
    private final ObjectNode object;

    private JsonPatch(KustomizationValue operation, ObjectNode object) {
        this.operation = operation;
        this.object = object;
    }

    static void apply(KustomizationValue operation, ObjectNode object) {
        new JsonPatch(operation, object).apply();
    }

    private void apply() {
        JsonPointer path = pointer("path");
        JsonNode value =
                operation.at("value").exists() ? operation.at("value").node().deepCopy() : NullNode.getInstance();
        switch (operation.at("op").text()) {
            case "add" -> add(path, value);
            case "remove" -> remove(path);
            case "replace" -> {
                // Unlike the RFC, kustomize lets a key be replaced that is not there.
                if (object.at(path.head()).isArray()) {
                    remove(path);
                }
                add(path, value);
            }
            case "move" -> add(path, remove(pointer("from")));
            case "copy" -> add(path, existing(pointer("from")).deepCopy());
            case "test" -> {
                if (!existing(path).equals(value)) {
                    throw failure("the test of " + path + " failed");
                }
            }
            default ->
                throw operation.failure(
                        "\"" + operation.at("op").text() + "\" is not an operation.",
                        "Use add, remove, replace, move, copy or test.");
        }
    }

    private JsonPointer pointer(String key) {
        String text = operation.at(key).text();
        if (!text.startsWith("/")) {
            throw operation.failure(
                    "the " + key + " \"" + text + "\" does not start with a slash.", "Example: /spec/replicas.");
        }
        return JsonPointer.compile(text);
    }

    private void add(JsonPointer path, JsonNode value) {
        JsonNode parent = existing(path.head());
        String key = path.last().getMatchingProperty();
        int index = key.equals("-") ? parent.size() : path.last().getMatchingIndex();
        if (parent instanceof ObjectNode fields) {
            fields.set(key, value);
        } else if (parent instanceof ArrayNode list && index >= 0 && index <= list.size()) {
            list.insert(index, value);
        } else {
            throw failure("nothing can be added at " + path);
        }
    }

    private JsonNode remove(JsonPointer path) {
        JsonNode value = existing(path);
        JsonNode parent = object.at(path.head());
        if (parent instanceof ArrayNode list) {
            list.remove(path.last().getMatchingIndex());
        } else if (parent instanceof ObjectNode fields) {
            fields.remove(path.last().getMatchingProperty());
        }
        return value;
    }

    private JsonNode existing(JsonPointer path) {
        if (object.at(path).isMissingNode()) {
            throw failure("there is no " + path);
        }
        return object.at(path);
    }

    private Failure failure(String cause) {
        return operation.failure(
                "in " + ObjectName.of(object) + ", " + cause + ".", "Fix the path, or narrow the patch's target.");
    }
}
