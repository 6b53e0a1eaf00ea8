package io.jenkins.plugins.gitopsapply.manifest;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** One manifest: a tree that checks may normalize in place, and the origin of each of its values. */
@Restricted(NoExternalUse.class)
public final class Document {
    private final InputText text;
    private final ObjectNode tree;
    private final SourceLocations origins;
    private final String prefix;

    Document(InputText text, ObjectNode tree, SourceLocations origins, String prefix) {
        this.text = text;
        this.tree = tree;
        this.origins = origins;
        this.prefix = prefix;
    }

    /** An object that no file declares. */
    public static Document generated(String source, ObjectNode tree) {
        return new Document(new InputText(source, "", false), tree, new SourceLocations(), "");
    }

    /** An object that the value at a JSON pointer stands for. All of it is located there. */
    public Document part(String pointer, ObjectNode object) {
        return new Document(
                text,
                object,
                new SourceLocations().put("", SourceLocation.at(origin(pointer).line())),
                "");
    }

    /** The JSON in the text at a pointer, or a missing node. No variable can alter its structure, if it had one. */
    public JsonNode json(String pointer) {
        JsonNode parsed = origin(pointer).json();
        return parsed.isObject() ? parsed.deepCopy() : Json.parse(Json.text(tree, pointer));
    }

    public ObjectNode tree() {
        return tree;
    }

    public String kind() {
        return Json.text(tree, "/kind");
    }

    public String name() {
        return Json.text(tree, "/metadata/name");
    }

    /** A sentence about the value at a JSON pointer, after its file, its line and the object's name. */
    public String about(String pointer, String sentence) {
        return location(pointer) + ": " + title() + ": " + sentence;
    }

    String title() {
        return (kind().isEmpty() ? "manifest" : kind()) + (name().isBlank() ? "" : " \"" + name() + "\"");
    }

    /** The origin of the value at a JSON pointer, or the line of the nearest value that holds it. */
    public SourceLocation origin(String pointer) {
        SourceLocation origin = origins.get(prefix + pointer);
        if (origin != null || pointer.isEmpty()) {
            return requireNonNullElse(origin, SourceLocation.at(1));
        }
        return SourceLocation.at(
                origin(pointer.substring(0, pointer.lastIndexOf('/'))).line());
    }

    /** {@code file:line}. */
    public String location(String pointer) {
        return text.location(origin(pointer).line());
    }

    /** The JSON pointers of the values that secret variables went into. */
    public List<String> secretPointers() {
        return origins.secretPointers()
                .filter(pointer -> pointer.startsWith(prefix + "/"))
                .map(pointer -> pointer.substring(prefix.length()))
                .toList();
    }

    /** The variables that were given, and that its YAML document does not use. */
    public Set<String> unusedVariables() {
        return origins.unusedVariables();
    }

    /** Treats the values that hold a secret as if a secret variable had written them. */
    public void markSecrets(Predicate<String> holdsSecret) {
        Json.scalars(tree, value -> (value.isTextual() || value.isNumber()) && holdsSecret.test(value.asText()))
                .keySet()
                .forEach(
                        pointer -> origins.put(prefix + pointer, origin(pointer).asSecret()));
    }

    /** A copy with another spec, whose problems are reported at this one's lines. */
    public Document withSpec(ObjectNode spec) {
        return new Document(text, tree.deepCopy().set("spec", spec), origins, prefix);
    }

    Document item(int index, ObjectNode item) {
        return new Document(text, item, origins, prefix + "/items/" + index);
    }

    /** A JSON pointer as people write it: {@code spec.sources[0].path}. */
    public static String dotted(String pointer) {
        return pointer.replaceAll("/(\\d+)(?=/|$)", "[$1]")
                .replace('/', '.')
                .replaceFirst("^\\.", "")
                .replace("~1", "/")
                .replace("~0", "~");
    }
}
