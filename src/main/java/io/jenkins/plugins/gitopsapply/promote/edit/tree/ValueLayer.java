package io.jenkins.plugins.gitopsapply.promote.edit.tree;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.manifest.KeyPath;
import java.util.Optional;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Values that are laid over others: a patch, a values file or a Helm parameter.
 *
 * @param mount where its content goes
 *
 */
@Restricted(NoExternalUse.class)
public record ValueLayer(KeyPath mount, LocatedValue content, Merging merging) {
    public enum Merging {
        /** As Helm merges values: lists are replaced. */
        MAPPINGS,
        /** As a strategic merge patch does: lists are merged by their items' names. */
        MAPPINGS_AND_LISTS,
        /** As a JSON patch does: all that was at the mount is replaced. */
        NOTHING
    }

    public static ValueLayer of(LocatedValue content) {
        return new ValueLayer(KeyPath.ROOT, content, Merging.MAPPINGS);
    }

    /** The part of this layer that replaces the value at a path of the tree. */
    public Optional<LocatedValue> over(JsonNode tree, KeyPath path) {
        KeyPath start = mount.namedIn(tree);
        if (!path.startsWith(start)) {
            return Optional.empty();
        }
        if (merging == Merging.NOTHING) {
            return Optional.of(content);
        }
        LocatedValue value = content;
        for (String step : path.skip(start.size()).steps()) {
            if (!value.value().isObject()
                    && !(merging == Merging.MAPPINGS_AND_LISTS && value.value().isArray())) {
                break;
            }
            value = value.at(step);
        }
        boolean empty = value.value().isMissingNode() || (mount.size() == 0 && !content.isSet());
        return empty ? Optional.empty() : Optional.of(value);
    }

    /** What this layer has at and below a path, as a layer whose root is that path. */
    public Optional<ValueLayer> below(KeyPath path) {
        if (path.startsWith(mount)) {
            return Optional.of(new ValueLayer(KeyPath.ROOT, content.at(path.skip(mount.size())), merging));
        }
        return mount.startsWith(path)
                ? Optional.of(new ValueLayer(mount.skip(path.size()), content, merging))
                : Optional.empty();
    }

    public ValueLayer under(String key) {
        return new ValueLayer(KeyPath.of(key).then(mount), content, merging);
    }

    /** Merges as Helm does, into a tree that it may change. */
    public JsonNode mergeInto(JsonNode tree) {
        return mount.size() == 0 && !content.isSet() ? tree : merge(tree, mount, content.value());
    }

    private static JsonNode merge(JsonNode tree, KeyPath path, JsonNode value) {
        if (path.size() > 0) {
            String step = path.steps().get(0);
            if (tree instanceof ArrayNode list) {
                KeyPath.positions(list, step).forEach(i -> list.set(i, merge(list.get(i), path.skip(1), value)));
                return list;
            }
            ObjectNode object = tree instanceof ObjectNode existing ? existing : Json.object();
            return object.set(step, merge(object.path(step), path.skip(1), value));
        }
        if (tree instanceof ObjectNode object && value.isObject()) {
            value.properties()
                    .forEach(entry ->
                            object.set(entry.getKey(), merge(object.path(entry.getKey()), path, entry.getValue())));
            return object;
        }
        return value.deepCopy();
    }
}
