package io.jenkins.plugins.gitopsapply.promote.edit.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.manifest.KeyPath;
import io.jenkins.plugins.gitopsapply.promote.edit.yaml.ScalarValue;
import io.jenkins.plugins.gitopsapply.promote.edit.yaml.YamlFile;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * A value that may be missing, and where it is written.
 *
 * @param file null for a value that no edit can reach: a field of a cluster's object, or YAML inside a string
 * @param places what a message calls the place of a path
 */
@Restricted(NoExternalUse.class)
public record LocatedValue(
        JsonNode value, @Nullable YamlFile file, int document, KeyPath path, Function<KeyPath, String> places) {
    public static final LocatedValue MISSING = ofObject("object", MissingNode.getInstance());

    public static List<LocatedValue> documentsOf(YamlFile file) {
        List<JsonNode> documents = file.documents();
        return IntStream.range(0, documents.size())
                .mapToObj(i -> new LocatedValue(documents.get(i), file, i, KeyPath.ROOT, path -> file.place(i, path)))
                .toList();
    }

    public static LocatedValue ofObject(String kind, JsonNode object) {
        return new LocatedValue(object, null, 0, KeyPath.ROOT, path -> "the " + kind + "'s " + path);
    }

    /** The documents of the YAML that this text holds. */
    public List<LocatedValue> embedded() {
        return YamlFile.parse(place(), text().getBytes(UTF_8)).documents().stream()
                .map(tree -> new LocatedValue(tree, null, 0, KeyPath.ROOT, any -> place()))
                .toList();
    }

    public LocatedValue at(String... steps) {
        return at(KeyPath.of(steps));
    }

    public LocatedValue at(KeyPath below) {
        return new LocatedValue(below.in(value), file, document, path.then(below), places);
    }

    /** The items of a list; none for any other value. */
    public List<LocatedValue> items() {
        return value.isArray() ? children() : List.of();
    }

    public List<LocatedValue> children() {
        if (!value.isArray()) {
            return Json.keys(value).stream().map(key -> at(key)).toList();
        }
        List<String> steps = KeyPath.stepsTo(value);
        return IntStream.range(0, steps.size())
                .mapToObj(i -> new LocatedValue(value.get(i), file, document, path.then(steps.get(i)), places))
                .toList();
    }

    /** This value and all below it. */
    public Stream<LocatedValue> all() {
        return Stream.concat(Stream.of(this), children().stream().flatMap(LocatedValue::all));
    }

    public boolean isSet() {
        return !value.isMissingNode() && !value.isNull();
    }

    /** Empty for a value that is not set. */
    public String text() {
        return isSet() ? value.asText() : "";
    }

    public String place() {
        return places.apply(path);
    }

    /** The folder of its file. */
    public String folder() {
        return RepositoryPaths.parent(Objects.requireNonNull(file).name());
    }

    public boolean isIn(String folder) {
        return file != null && RepositoryPaths.contains(folder, file.name());
    }

    /** Whether this is that value, or lies below it in the same file. */
    public boolean isPartOf(LocatedValue other) {
        return file != null
                && other.file != null
                && file.name().equals(other.file.name())
                && document == other.document
                && path.startsWith(other.path);
    }

    /** The refusal of an edit that this value would override. */
    public Failure overrides(String what) {
        return Failure.invalid(
                "The new " + what + " would have no effect, because " + place() + " overrides it.",
                "Remove that override, or change the value there.");
    }

    public Rewrite becomes(@Nullable String text) {
        return new Rewrite(this, text == null ? null : ScalarValue.text(text));
    }

    /** @param value null removes the key */
    public record Rewrite(LocatedValue target, @Nullable ScalarValue value) {}
}
