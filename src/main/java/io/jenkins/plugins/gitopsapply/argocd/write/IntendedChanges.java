package io.jenkins.plugins.gitopsapply.argocd.write;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdAnnotations;
import io.jenkins.plugins.gitopsapply.plan.Digest;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * Finds what each version of an object was meant to change. Its difference from the one before does not tell: a writer
 * that overwrote another by accident seems to have undone that change, and whoever believed it would undo it again. So each of the plugin's writes names its fields, by hash, in {@link ArgoCdAnnotations#LAST_WRITE}.
 */
final class IntendedChanges {
    /** Annotations are limited in size. A larger write names none, and is judged by its difference. */
    private static final int MOST_PATHS = 200;

    private static final int HASH_LENGTH = 8;

    private IntendedChanges() {}

    /** A copy that names the paths, and that no other version's mark equals. */
    static ObjectNode mark(ObjectNode object, Collection<List<String>> paths) {
        String id = UUID.randomUUID().toString().substring(0, HASH_LENGTH);
        String hashes = paths.size() > MOST_PATHS
                ? ""
                : paths.stream().map(IntendedChanges::hash).collect(joining(",", ":", ""));
        ObjectNode copy = object.deepCopy();
        copy.withObject("/metadata/annotations").put(ArgoCdAnnotations.LAST_WRITE, id + hashes);
        return copy;
    }

    static String markOn(JsonNode version) {
        return version.at("/metadata/annotations")
                .path(ArgoCdAnnotations.LAST_WRITE)
                .asText();
    }

    /**
     * The values that the versions after {@code base} were meant to set, with a missing node for one to remove.
     *
     * @param candidates paths that a version may have removed although none of these has them
     */
    static Map<List<String>, JsonNode> of(JsonNode base, List<JsonNode> versions, Collection<List<String>> candidates) {
        var meant = new LinkedHashMap<List<String>, JsonNode>();
        var marks = new HashSet<>(Set.of(markOn(base)));
        ObjectFields before = ObjectFields.of(base);
        var known = new LinkedHashSet<>(before.values().keySet());
        known.addAll(candidates);
        for (JsonNode version : versions) {
            ObjectFields content = ObjectFields.of(version);
            known.addAll(content.values().keySet());
            String mark = markOn(version);
            // Other programs pass on the mark that they read.
            if (marks.add(mark) && mark.contains(":")) {
                List<String> hashes = List.of(mark.split("[:,]"));
                known.stream()
                        .filter(path -> hashes.contains(hash(path)))
                        .forEach(path -> meant.put(path, content.get(path)));
            } else {
                content.differences(before).forEach(path -> meant.put(path, content.get(path)));
            }
            before = content;
        }
        return meant;
    }

    private static String hash(List<String> path) {
        return Digest.fingerprint(Json.tree(path)).substring(0, HASH_LENGTH);
    }
}
