package io.jenkins.plugins.gitopsapply.argocd.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.NameSuggestions;
import io.jenkins.plugins.gitopsapply.manifest.PlainScalar;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.manifest.SourceLocation;
import java.util.Optional;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Checks a document against a type, and converts the scalars whose type only the schema knows: a number where text belongs keeps
 * its spelling, and a variable becomes whatever its field needs.
 *
 * @param product names the server in messages
 */
@Restricted(NoExternalUse.class)
public record TypeCheck(Document document, String product, Problems problems) {
    /** Checks the named fields of the document's root. */
    public void check(SchemaType root, String... fields) {
        for (String field : fields) {
            if (document.tree().has(field)) {
                field(document.tree(), "", field, root);
            }
        }
    }

    private void field(ObjectNode parent, String parentPointer, String key, SchemaType parentType) {
        String pointer = Json.pointer(parentPointer, key);
        Optional<SchemaType> type = parentType.child(key);
        if (type.isEmpty()) {
            String advice = NameSuggestions.nearest(key, parentType.fields()).isPresent()
                    ? ""
                    : product + " would drop it: remove it, or upgrade Argo CD. ";
            problems.add(
                    document,
                    pointer,
                    "unknown field " + Document.dotted(pointer) + ". " + advice
                            + NameSuggestions.suggest(key, parentType.fields()));
        } else if (parent.path(key).isNull()
                && (parentType.shape() == SchemaType.Shape.OBJECT || parentType.unchecked())) {
            parent.remove(key);
        } else {
            parent.set(key, value(parent.path(key), pointer, type.get()));
        }
    }

    private JsonNode value(JsonNode value, String pointer, SchemaType type) {
        SourceLocation origin = document.origin(pointer);
        JsonNode meant = origin.substituted() && value.isTextual() ? PlainScalar.parse(value.asText()) : value;
        return switch (type.shape()) {
            case OBJECT, MAP ->
                value instanceof ObjectNode object
                        ? fields(object, pointer, type)
                        : wrong(value, pointer, "a mapping", "Indent its fields below it.");
            case LIST ->
                value instanceof ArrayNode list
                        ? items(list, pointer, type)
                        : wrong(value, pointer, "a list", "Start each item with \"- \".");
            case STRING -> text(value, pointer, origin);
            case INTEGER ->
                meant.canConvertToExactIntegral() && meant.canConvertToLong()
                        ? Json.parse(Long.toString(meant.asLong()))
                        : wrong(value, pointer, "a whole number", "Write digits only, without quotes.");
            case BOOLEAN ->
                meant.isBoolean()
                        ? meant
                        : wrong(value, pointer, "true or false", "Write one of them, without quotes.");
            case ANY -> type.unchecked() ? unchecked(value, pointer, type) : value;
        };
    }

    private JsonNode unchecked(JsonNode value, String pointer, SchemaType type) {
        if (value instanceof ObjectNode object) {
            return fields(object, pointer, type);
        }
        if (value instanceof ArrayNode list) {
            return items(list, pointer, type);
        }
        return type.holdsText() ? text(value, pointer, document.origin(pointer)) : value;
    }

    private JsonNode fields(ObjectNode object, String pointer, SchemaType type) {
        Json.keys(object).forEach(key -> field(object, pointer, key, type));
        return object;
    }

    private JsonNode items(ArrayNode list, String pointer, SchemaType type) {
        SchemaType item = type.child("").orElseThrow();
        for (int i = 0; i < list.size(); i++) {
            list.set(i, value(list.get(i), pointer + "/" + i, item));
        }
        return list;
    }

    private JsonNode text(JsonNode value, String pointer, SourceLocation origin) {
        if (value.isNumber()) {
            return TextNode.valueOf(origin.spelling().isEmpty() ? value.asText() : origin.spelling());
        }
        return value.isTextual()
                ? value
                : wrong(value, pointer, "text", value.isNull() ? "Give it a value, or \"\"." : "Put it in quotes.");
    }

    /** Names the value's type and never the value, which may be a secret. */
    private JsonNode wrong(JsonNode value, String pointer, String expected, String remedy) {
        String actual = switch (value.getNodeType()) {
            case OBJECT -> "a mapping";
            case ARRAY -> "a list";
            case BOOLEAN -> "a boolean";
            case NUMBER -> "a number";
            case NULL -> "empty";
            default -> "text";
        };
        problems.addAbout(document, pointer, "must be " + expected + ", but is " + actual + ". " + remedy);
        return value;
    }
}
