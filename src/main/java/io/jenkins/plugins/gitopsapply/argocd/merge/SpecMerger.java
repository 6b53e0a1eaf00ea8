package io.jenkins.plugins.gitopsapply.argocd.merge;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.schema.IgnoreRule;
import io.jenkins.plugins.gitopsapply.manifest.NameSuggestions;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Merges a partial spec into a whole one. Mappings merge by key, and null removes one. Lists of named things merge by
 * name, and a null value removes the item; any other list is replaced.
 */
@Restricted(NoExternalUse.class)
public final class SpecMerger {
    private static final Set<String> NAMED_LISTS = Set.of(
            "parameters", "fileParameters", "images", "replicas", "env", "extVars", "tlas", "info", "syncOptions");

    /** The keys in which the items of those lists have their value. */
    private static final Set<String> ITEM_VALUES = Set.of("value", "path", "count", "string", "array", "map");
    /** Users' own data, in which a list may have any name. */
    private static final String VALUES = "valuesObject";

    private SpecMerger() {}

    /** @throws Failure if it is not clear which of several sources is meant */
    public static ObjectNode ofSpec(JsonNode live, JsonNode partial) {
        ObjectNode rest = partial.deepCopy();
        if (live.path("sources").isEmpty()) {
            return mergeMappings(live, rest, true);
        }
        ArrayNode sources = live.path("sources").deepCopy();
        if (rest.remove("source") instanceof ObjectNode source) {
            mergeSource(source, sourcePosition(source, sources), sources);
        }
        if (rest.path("sources") instanceof ArrayNode given) {
            for (int i = 0; i < given.size(); i++) {
                JsonNode source = given.get(i);
                mergeSource(source, source.has("name") ? position(source, sources) : i, sources);
            }
            rest.remove("sources");
        }
        return mergeMappings(live.<ObjectNode>deepCopy().set("sources", sources), rest, true);
    }

    private static void mergeSource(JsonNode source, int position, ArrayNode sources) {
        ObjectNode merged = mergeMappings(sources.path(position), source, true);
        if (position < sources.size()) {
            sources.set(position, merged);
        } else {
            sources.add(merged);
        }
    }

    /** The source with that name or, without one, the only source that has manifests rather than just values. */
    private static int sourcePosition(JsonNode source, ArrayNode sources) {
        List<Integer> candidates = IntStream.range(0, sources.size())
                .filter(i -> source.has("name")
                        ? sources.get(i).path("name").equals(source.path("name"))
                        : sources.get(i).has("path") || sources.get(i).has("chart"))
                .boxed()
                .toList();
        if (candidates.size() == 1) {
            return candidates.get(0);
        }
        List<String> names = Json.items(sources)
                .map(IgnoreRule::name)
                .filter(name -> !name.isEmpty())
                .toList();
        String asked = IgnoreRule.name(source);
        throw Failure.invalid(
                asked.isEmpty()
                        ? "it has several sources, and none was named."
                        : "it has no source named \"" + asked + "\".",
                names.isEmpty()
                        ? "Merge into spec.sources, whose items are matched by position: [{}, {targetRevision: v2}]."
                        : "Name one with " + argument("sourceName") + ". " + NameSuggestions.suggest(asked, names));
    }

    private static ObjectNode mergeMappings(JsonNode live, JsonNode partial, boolean byName) {
        ObjectNode merged = live.isObject() ? live.deepCopy() : Json.object();
        partial.properties().forEach(field -> {
            String key = field.getKey();
            JsonNode value = field.getValue();
            if (value.isNull()) {
                merged.remove(key);
            } else if (value.isObject()) {
                merged.set(key, mergeMappings(merged.path(key), value, byName && !key.equals(VALUES)));
            } else if (value.isArray() && byName && NAMED_LISTS.contains(key)) {
                merged.set(key, mergeLists(merged.path(key), value));
            } else {
                merged.set(key, value.deepCopy());
            }
        });
        return merged;
    }

    private static ArrayNode mergeLists(JsonNode live, JsonNode partial) {
        ArrayNode merged = live.isArray() ? live.deepCopy() : Json.array();
        for (JsonNode item : partial) {
            int position = position(item, merged);
            JsonNode value = item.isObject() ? mergeMappings(merged.path(position), item, false) : item;
            if (unsets(item, value)) {
                merged.remove(position);
            } else if (position < merged.size()) {
                merged.set(position, value);
            } else {
                merged.add(value);
            }
        }
        return merged;
    }

    /** An item that has lost its value would set an empty one. */
    private static boolean unsets(JsonNode partial, JsonNode merged) {
        return ITEM_VALUES.stream().anyMatch(key -> partial.path(key).isNull())
                && ITEM_VALUES.stream().noneMatch(merged::has);
    }

    /** Of the item with the same name, or the end. */
    private static int position(JsonNode item, ArrayNode list) {
        return IntStream.range(0, list.size())
                .filter(i -> IgnoreRule.name(list.get(i)).equals(IgnoreRule.name(item)))
                .findFirst()
                .orElse(list.size());
    }

    /** Puts back into a checked tree the nulls that were written, and that the check took for absent fields. */
    public static void restoreNulls(JsonNode written, JsonNode checked) {
        if (checked instanceof ObjectNode object) {
            written.properties().forEach(field -> {
                if (field.getValue().isNull()) {
                    object.putNull(field.getKey());
                }
                restoreNulls(field.getValue(), checked.path(field.getKey()));
            });
        } else if (checked.isArray()) {
            IntStream.range(0, checked.size()).forEach(i -> restoreNulls(written.path(i), checked.get(i)));
        }
    }
}
