package io.jenkins.plugins.gitopsapply.plan;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.difflib.UnifiedDiffUtils;
import com.github.difflib.patch.Patch;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.YamlText;
import io.jenkins.plugins.gitopsapply.plan.masking.MaskedKeys;
import io.jenkins.plugins.gitopsapply.plan.masking.Redaction;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** How two versions of an object differ, with secrets masked: as fields, and as the hunks of a unified diff. */
@Restricted(NoExternalUse.class)
public record Comparison(List<FieldChange> fields, String diff) {
    public static final Comparison SAME = new Comparison(List.of(), "");

    public static final String CHANGED_MASK = "(masked, changed)";
    private static final int CONTEXT_LINES = 3;

    public Comparison {
        fields = List.copyOf(fields);
    }

    /**
     * Compares trees that are already normalised. An object that does not exist is a missing node.
     *
     * @param secretPaths {@link Leaves} of {@code before} that may hold secrets whose values this run does not know
     */
    public static Comparison of(JsonNode before, JsonNode after, Secrets secrets, Set<String> secretPaths) {
        if (before.equals(after)) {
            return SAME;
        }
        Map<String, JsonNode> oldLeaves = Leaves.of(before);
        Map<String, JsonNode> newLeaves = Leaves.of(after);
        Set<String> kept = new HashSet<>(secretPaths);
        kept.removeIf(path -> !Objects.equals(oldLeaves.get(path), newLeaves.get(path)));
        // Where this run knows the secret in a value that stays, the rest of the value can be shown.
        Set<String> unknown = new HashSet<>(secretPaths);
        oldLeaves.forEach((path, value) -> {
            if (kept.contains(path) && !secrets.findGiven(value.asText()).isEmpty()) {
                unknown.remove(path);
                kept.remove(path);
            }
        });
        Set<String> hiddenBefore = new HashSet<>();
        JsonNode shownBefore = new Redaction(secrets, unknown, value -> {
                    hiddenBefore.add(value);
                    return Secrets.MASK;
                })
                .apply(before);
        JsonNode shownAfter = new Redaction(
                        secrets,
                        kept,
                        value -> before.isMissingNode() || hiddenBefore.contains(value) ? Secrets.MASK : CHANGED_MASK)
                .apply(after);

        var fields = new ArrayList<FieldChange>();
        for (TreeDiff.Difference difference : TreeDiff.of(before, after)) {
            if (difference.before(shownBefore).equals(difference.after(shownAfter))) {
                markChanged(shownAfter, difference.path());
            }
            fields.add(new FieldChange(
                    difference.path(), orNull(difference.before(shownBefore)), orNull(difference.after(shownAfter))));
        }
        var keys = new MaskedKeys(secrets);
        String diff = hunks(
                YamlText.of(Json.sorted(keys.inTree(shownBefore))), YamlText.of(Json.sorted(keys.inTree(shownAfter))));
        return new Comparison(fields.stream().map(keys::inField).toList(), diff);
    }

    /** Compares texts that hold no secret. One that does not exist is empty. */
    public static Comparison ofText(String before, String after) {
        return before.equals(after) ? SAME : new Comparison(List.of(), hunks(before, after));
    }

    public boolean differs() {
        return !fields.isEmpty() || !diff.isEmpty();
    }

    /** For a comparison of what a server kept with what it was sent: a line for each field that it did not keep. */
    public List<String> losses() {
        return fields.stream()
                .map(field -> Document.dotted(field.path()) + ": sent " + field.after() + ", kept " + field.before())
                .toList();
    }

    /** Secrets that only swap places would otherwise look unchanged. */
    private static void markChanged(JsonNode tree, String path) {
        JsonPointer pointer = JsonPointer.compile(path);
        String marked = tree.at(pointer).asText().replace(Secrets.MASK, CHANGED_MASK);
        JsonNode parent = tree.at(pointer.head());
        if (parent instanceof ObjectNode object) {
            object.put(pointer.last().getMatchingProperty(), marked);
        } else if (parent instanceof ArrayNode array) {
            array.set(pointer.last().getMatchingIndex(), marked);
        }
    }

    private static JsonNode orNull(JsonNode node) {
        return node.isMissingNode() ? NullNode.getInstance() : node;
    }

    private static String hunks(String before, String after) {
        List<String> old = before.lines().toList();
        Patch<String> patch = ListDiff.ofLines(old, after.lines().toList());
        List<String> lines = UnifiedDiffUtils.generateUnifiedDiff("", "", old, patch, CONTEXT_LINES);
        var text = new StringBuilder();
        var added = new StringBuilder();
        // This algorithm interleaves the lines of one edit; people read the old ones first.
        lines.stream().skip(2).forEach(line -> {
            if (!line.startsWith("+") && !line.startsWith("-")) {
                text.append(added);
                added.setLength(0);
            }
            (line.startsWith("+") ? added : text).append(line).append('\n');
        });
        return text.append(added).toString();
    }
}
