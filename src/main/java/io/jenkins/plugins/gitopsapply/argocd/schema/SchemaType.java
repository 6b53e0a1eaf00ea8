package io.jenkins.plugins.gitopsapply.argocd.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** One type of a {@link Schema}. */
@Restricted(NoExternalUse.class)
public final class SchemaType {
    private final JsonNode definitions;
    private final JsonNode definition;

    SchemaType(JsonNode definitions, JsonNode definition) {
        this.definitions = definitions;
        String reference = definition.path("$ref").asText();
        this.definition = reference.isEmpty()
                ? definition
                : definitions.path(reference.substring(reference.lastIndexOf('/') + 1));
    }

    public Shape shape() {
        return switch (definition.path("type").asText()) {
            case "object" -> definition.has("additionalProperties") ? Shape.MAP : Shape.OBJECT;
            case "array" -> Shape.LIST;
            case "string" -> definition.path("format").asText().equals("int64") ? Shape.INTEGER : Shape.STRING;
            case "integer" -> Shape.INTEGER;
            case "boolean" -> Shape.BOOLEAN;
            default -> Shape.ANY;
        };
    }

    public List<String> fields() {
        return Json.keys(definition.path("properties"));
    }

    /** The type of a field, of a map's value or of a list's item; empty where there is no such thing. */
    public Optional<SchemaType> child(String key) {
        JsonNode child = switch (shape()) {
            case OBJECT -> definition.path("properties").path(key);
            case MAP -> definition.path("additionalProperties");
            case LIST -> definition.path("items");
            case ANY -> unchecked() && !key.isEmpty() && !definition.has("map") ? known(key) : definition;
            case STRING, INTEGER, BOOLEAN -> MissingNode.getInstance();
        };
        return child.isMissingNode() ? Optional.empty() : Optional.of(new SchemaType(definitions, child));
    }

    private JsonNode known(String field) {
        return Stream.of(definition, definitions.path(KnownFields.ALL))
                .map(type -> type.path("properties").path(field))
                .filter(JsonNode::isObject)
                .findFirst()
                .orElseGet(KnownFields::unchecked);
    }

    /** Any value may stand here, as in a free-form part, but fields in it have the types of {@link KnownFields}. */
    boolean unchecked() {
        return definition.has("unchecked");
    }

    /** Whether a scalar of this type is text. */
    boolean holdsText() {
        return shape() == Shape.STRING || definition.has("text");
    }

    public enum Shape {
        OBJECT,
        MAP,
        LIST,
        STRING,
        INTEGER,
        BOOLEAN,
        ANY
    }
}
