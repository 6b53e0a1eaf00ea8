package io.jenkins.plugins.gitopsapply.promote;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.FieldChange;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import io.jenkins.plugins.gitopsapply.promote.edit.RepositoryEditor;
import io.jenkins.plugins.gitopsapply.promote.edit.ValueEdit;
import io.jenkins.plugins.gitopsapply.promote.edit.ValueLocation;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Shows a commit's edits as the changes of a plan. A digest covers the values that are replaced, and nothing else of the files. */
final class FileChanges {
    private FileChanges() {}

    /** @param label names a file by its path */
    static List<Change> of(
            Snapshot head,
            RepositoryEditor editor,
            List<ValueEdit> values,
            Function<String, Subject> label,
            Secrets secrets) {
        return new TreeMap<>(editor.changedFiles())
                .entrySet().stream()
                        .map(file -> withFields(
                                change(
                                        label.apply(file.getKey()),
                                        head.read(file.getKey()),
                                        file.getValue().bytes(),
                                        secrets),
                                values.stream()
                                        .filter(value -> value.changes()
                                                && value.location().file().equals(file.getKey()))
                                        .toList(),
                                editor,
                                secrets))
                        .toList();
    }

    private static Change change(Subject file, Optional<byte[]> before, Optional<byte[]> after, Secrets secrets) {
        Change.Action action =
                before.isEmpty() ? Change.Action.CREATE : after.isEmpty() ? Change.Action.DELETE : Change.Action.UPDATE;
        String old = new String(before.orElse(new byte[0]), UTF_8);
        String text = new String(after.orElse(new byte[0]), UTF_8);
        return old.contains("\0") || text.contains("\0")
                ? Change.of(file, action, Comparison.SAME)
                        .withNotes(List.of("It is a binary file, so its content is not shown."))
                : Change.ofYamlFile(file, action, old, text, secrets);
    }

    /** A whole file that is replaced has no fields, and so its diff goes into the digest. */
    private static Change withFields(Change change, List<ValueEdit> values, RepositoryEditor editor, Secrets secrets) {
        Change described = change;
        for (ValueEdit value : values) {
            ValueLocation location = value.location();
            if (!location.key().isEmpty()) {
                String key = (location.document().isEmpty() ? "" : location.document() + " ") + location.key();
                for (FieldChange field : Comparison.of(
                                leaf(key, value.before()), leaf(key, value.after()), secrets, Set.of())
                        .fields()) {
                    // The key alone does not show what else in the file makes its value a secret.
                    described = described.withField(new FieldChange(
                            field.path(),
                            editor.wasSecret(location) ? TextNode.valueOf(Secrets.MASK) : field.before(),
                            editor.isSecret(location) ? TextNode.valueOf(Comparison.CHANGED_MASK) : field.after()));
                }
            }
        }
        return described;
    }

    private static JsonNode leaf(String key, @Nullable String value) {
        return value == null ? Json.object() : Json.object().put(key, value);
    }
}
