package io.jenkins.plugins.gitopsapply.argocd.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;

/** Argo CD's types, for checks without a server. They are listed in {@code fields.txt}. */
final class BuiltInTypes {
    private BuiltInTypes() {}

    /** In the shape of the definitions in {@code /swagger.json}. */
    static JsonNode definitions() {
        ObjectNode definitions = Json.object();
        listing()
                .replaceAll("\\n +", " ")
                .lines()
                .filter(line -> !line.startsWith("#"))
                .forEach(line -> {
                    List<String> words = List.of(line.split(" ", -1));
                    ObjectNode fields = definitions
                            .putObject(words.get(0))
                            .put("type", "object")
                            .putObject("properties");
                    words.stream()
                            .skip(1)
                            .map(word -> word.split(":", 2))
                            .forEach(field -> fields.set(field[0], type(field.length == 1 ? "text" : field[1])));
                });
        return definitions;
    }

    private static JsonNode type(String name) {
        if (name.endsWith("[]") || name.endsWith("{}")) {
            JsonNode inner = type(name.substring(0, name.length() - 2));
            return name.endsWith("[]")
                    ? Json.object().put("type", "array").set("items", inner)
                    : Json.object().put("type", "object").set("additionalProperties", inner);
        }
        return switch (name) {
            case "any" -> Json.object();
            case "text" -> Json.object().put("type", "string");
            case "integer", "boolean" -> Json.object().put("type", name);
            default -> Json.object().put("$ref", name);
        };
    }

    private static String listing() {
        try (InputStream text = requireNonNull(BuiltInTypes.class.getResourceAsStream("fields.txt"))) {
            return new String(text.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
