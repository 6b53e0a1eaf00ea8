package io.jenkins.plugins.gitopsapply.plan;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.github.difflib.patch.AbstractDelta;
import com.github.difflib.patch.Chunk;
import com.github.difflib.patch.Patch;
import io.jenkins.plugins.gitopsapply.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Finds where two trees differ. List items are paired by name, so that one insertion is one difference. */
@Restricted(NoExternalUse.class)
public final class TreeDiff {
    private final List<Difference> found = new ArrayList<>();

    private TreeDiff() {}

    public static List<Difference> of(JsonNode before, JsonNode after) {
        var diff = new TreeDiff();
        diff.compare(before, "", after, "");
        return diff.found;
    }

    private void compare(JsonNode before, String from, JsonNode after, String to) {
        if (before.equals(after)) {
            return;
        }
        var keys = new TreeSet<>(Json.keys(before));
        keys.addAll(Json.keys(after));
        if (isObjectOrMissing(before) && isObjectOrMissing(after) && !keys.isEmpty()) {
            keys.forEach(
                    key -> compare(before.path(key), Json.pointer(from, key), after.path(key), Json.pointer(to, key)));
        } else if (before.isArray() && after.isArray()) {
            compareLists(before, from, after, to);
        } else {
            found.add(new Difference(before.isMissingNode() ? null : from, after.isMissingNode() ? null : to));
        }
    }

    private void compareLists(JsonNode before, String from, JsonNode after, String to) {
        Patch<JsonNode> patch = ListDiff.ofItems(identities(before), identities(after));
        for (AbstractDelta<JsonNode> delta : patch.getDeltas()) {
            Chunk<JsonNode> source = delta.getSource();
            Chunk<JsonNode> target = delta.getTarget();
            for (int n = 0; n < Math.max(source.size(), target.size()); n++) {
                int i = source.getPosition() + n;
                int j = target.getPosition() + n;
                if (n < source.size() && n < target.size()) {
                    compare(before.get(i), from + "/" + i, after.get(j), to + "/" + j);
                } else {
                    found.add(
                            n < source.size()
                                    ? new Difference(from + "/" + i, null)
                                    : new Difference(null, to + "/" + j));
                }
            }
        }
    }

    private static List<JsonNode> identities(JsonNode list) {
        return Json.items(list)
                .map(item -> item.has("name") ? item.path("name") : item)
                .toList();
    }

    private static boolean isObjectOrMissing(JsonNode node) {
        return node.isObject() || node.isMissingNode();
    }

    /** The JSON pointers to a value in each tree; null in the one that lacks it. */
    public record Difference(
            @Nullable String from, @Nullable String to) {
        public String path() {
            return to != null ? to : requireNonNull(from);
        }

        JsonNode before(JsonNode tree) {
            return from == null ? MissingNode.getInstance() : tree.at(from);
        }

        JsonNode after(JsonNode tree) {
            return to == null ? MissingNode.getInstance() : tree.at(to);
        }
    }
}
