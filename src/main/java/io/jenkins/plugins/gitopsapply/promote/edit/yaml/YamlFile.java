package io.jenkins.plugins.gitopsapply.promote.edit.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.manifest.KeyPath;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.plan.masking.Redaction;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A YAML or JSON file. An edit gives a new one, which has been parsed again and compared with what was meant. */
@Restricted(NoExternalUse.class)
public final class YamlFile {
    private final String name;
    private final SourceText source;
    private final List<TextSpan> roots;
    private @Nullable BiPredicate<Integer, Integer> secretParts;

    private YamlFile(String name, String text) {
        this.name = name;
        this.source = SourceText.of(text);
        this.roots = SpanParser.documents(name, source);
    }

    public static YamlFile parse(String name, byte[] content) {
        try {
            return new YamlFile(
                    name, UTF_8.newDecoder().decode(ByteBuffer.wrap(content)).toString());
        } catch (CharacterCodingException e) {
            throw Failure.invalid(name + ": this is not UTF-8 text.", "Save the file as UTF-8.")
                    .causedBy(e);
        }
    }

    public static Failure template(String place) {
        return Failure.invalid(
                place + ": this is a template, such as a Helm chart's, so it cannot be edited as YAML.",
                "Change the value that the template reads, in a values file.");
    }

    public String name() {
        return name;
    }

    public byte[] bytes() {
        return source.text().getBytes(UTF_8);
    }

    /** Those that are not empty, or one null. Their nodes are shared, so copy one before changing it. */
    public List<JsonNode> documents() {
        return roots.stream().map(TextSpan::value).toList();
    }

    public boolean contains(String text) {
        return source.text().contains(text);
    }

    public boolean isEncrypted() {
        return roots.stream().anyMatch(root -> root.value().path("sops").has("mac"));
    }

    /** The value at a path. The text of a list or mapping is its JSON. */
    public Optional<ScalarValue> read(int document, KeyPath path) {
        return roots.get(document).find(path).map(node -> {
            if (node.value().isContainerNode()) {
                return new ScalarValue(node.value().toString(), node.value(), null);
            }
            String written = source.text().substring(node.content(), node.end());
            return new ScalarValue(node.text(), node.value(), written);
        });
    }

    /** Whether a diff masks the whole value because of its place: a key above it, the flag before it, or its document's kind. */
    public boolean isSecret(int document, KeyPath path) {
        if (secretParts == null) {
            secretParts = Redaction.secretPartsOfYaml(source.text());
        }
        BiPredicate<Integer, Integer> masked = secretParts;
        return roots.get(document)
                .find(path)
                .map(TextSpan::resolved)
                .filter(node -> {
                    String written =
                            source.text().substring(node.content(), node.end()).stripTrailing();
                    // Of a quoted value, only what is between the quotes may be masked.
                    int quote = written.startsWith("\"") || written.startsWith("'") ? 1 : 0;
                    return masked.test(node.content() + quote, node.content() + written.length() - quote);
                })
                .isPresent();
    }

    /** The file and line of a value, or of the nearest one above it that exists. */
    public String place(int document, KeyPath path) {
        return roots.get(document)
                .find(path)
                .map(node -> name + ":" + source.line(node.content()))
                .orElseGet(() -> place(document, path.parent()));
    }

    /** What follows a value on its line. */
    public String comment(int document, KeyPath path) {
        return roots.get(document)
                .find(path)
                .map(node -> source.restOfLine(node.end()))
                .orElse("");
    }

    /** Makes all of these changes and no others, or refuses. Values that share an anchor can change together. */
    public YamlFile with(List<Assignment> assignments) {
        List<Assignment> needed = assignments.stream()
                .filter(each -> !holds(each))
                .sorted(Comparator.comparing(this::isIndirect))
                .toList();
        if (needed.isEmpty()) {
            return this;
        }
        if (isEncrypted()) {
            throw Failure.invalid(
                    name + ": this file is encrypted with SOPS, and an edit would break its checksum.",
                    "Keep the value in a file that is not encrypted.");
        }
        var meant = new MeantDocuments(this);
        YamlFile edited = this;
        for (Assignment each : needed) {
            edited.requireUnambiguous(each);
            meant.apply(each, edited.empties(each));
            edited = edited.holds(each) ? edited : edited.splice(each);
        }
        meant.require(edited, needed.get(0));
        return edited;
    }

    private boolean holds(Assignment assignment) {
        ScalarValue wanted = assignment.value();
        Optional<ScalarValue> present = read(assignment.document(), assignment.path());
        return wanted == null
                ? present.isEmpty()
                : present.filter(wanted::isSameAs).isPresent();
    }

    /** Whether the value comes from an anchor elsewhere, whose edit may be all that it needs. */
    private boolean isIndirect(Assignment assignment) {
        TextSpan node = roots.get(assignment.document());
        for (String step : assignment.path().steps()) {
            Optional<TextSpan> child = node.child(step);
            if (child.isEmpty()) {
                return false;
            }
            if (child.get().form() == TextSpan.Form.ALIAS
                    || node.positions(step).isEmpty()) {
                return true;
            }
            node = child.get();
        }
        return false;
    }

    /** Whether this removes the only entry of a block collection, which leaves null. */
    private boolean empties(Assignment assignment) {
        return assignment.value() == null
                && roots.get(assignment.document())
                        .find(assignment.path().parent())
                        .map(TextSpan::resolved)
                        .filter(parent -> parent.form() == TextSpan.Form.BLOCK && parent.count() == 1)
                        .isPresent();
    }

    private void requireUnambiguous(Assignment assignment) {
        KeyPath path = assignment.path();
        for (int depth = 0; depth < path.size(); depth++) {
            String step = path.steps().get(depth);
            List<String> lines =
                    roots.get(assignment.document()).find(path.first(depth)).map(TextSpan::resolved).stream()
                            .flatMap(parent -> parent.positions(step).stream().map(parent::head))
                            .map(head -> Long.toString(source.line(head.start())))
                            .toList();
            if (lines.size() > 1) {
                throw Failure.invalid(
                        name + ":" + lines.get(0) + ": " + path.first(depth + 1) + " is ambiguous: it is on the lines "
                                + String.join(" and ", lines) + ".",
                        "Remove the duplicate, or pick a list's item by its position, such as [0].");
            }
        }
    }

    private YamlFile splice(Assignment assignment) {
        var splice = new TextSplice(source, roots.get(assignment.document()));
        ScalarValue value = assignment.value();
        if (value == null) {
            return reparsed(splice.remove(assignment.path()), assignment);
        }
        if (value.spelling() != null) {
            // An alias may have lost its anchor, and plain text may have moved into brackets.
            Optional<YamlFile> spelled =
                    tryParse(splice.set(assignment.path(), value)).filter(file -> file.holds(assignment));
            if (spelled.isPresent()) {
                return spelled.get();
            }
        }
        return reparsed(splice.set(assignment.path(), new ScalarValue(value.text(), value.value(), null)), assignment);
    }

    private YamlFile reparsed(SourceText edited, Assignment assignment) {
        return tryParse(edited).orElseThrow(() -> cannotEdit(assignment));
    }

    private Optional<YamlFile> tryParse(SourceText edited) {
        try {
            return Optional.of(new YamlFile(name, edited.text()))
                    .filter(file -> file.roots.size() == roots.size() && (file.source.json() || !source.json()));
        } catch (Deadline.Aborted e) {
            throw e;
        } catch (Failure e) {
            return Optional.empty();
        }
    }

    Failure cannotEdit(Assignment assignment) {
        return Failure.invalid(
                place(assignment.document(), assignment.path()) + ": " + assignment.path()
                        + " cannot be changed without changing other parts of the file.",
                "Write it as a plain \"key: value\" line, without an anchor, alias, merge key or tag.");
    }
}
