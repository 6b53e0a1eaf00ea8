package io.jenkins.plugins.gitopsapply.review.render;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.argocd.sync.ResourceId;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The resources of one side of a diff.
 *
 * @param second another render of the same source; empty where there can be none
 */
record RepeatedRender(Map<ResourceId, JsonNode> first, Optional<Map<ResourceId, JsonNode>> second) {

    boolean isKnownToBeFixed() {
        return second.filter(first::equals).isPresent();
    }

    RandomValues values(ResourceId id) {
        JsonNode resource = requireNonNull(first.get(id));
        return new RandomValues(resource, second.map(render -> render.getOrDefault(id, resource)));
    }

    /** On both sides, files a resource that has a random name under that name with its mark. */
    void markNamesWith(RepeatedRender other) {
        Map<ResourceId, ResourceId> own = markNames();
        Map<ResourceId, ResourceId> others = other.markNames();
        markNamesLike(others, other);
        other.markNamesLike(own, this);
    }

    /** Returns the new ids by the old ones. */
    private Map<ResourceId, ResourceId> markNames() {
        var marked = new LinkedHashMap<ResourceId, ResourceId>();
        second.ifPresent(again -> List.copyOf(first.keySet()).stream()
                .filter(id -> !again.containsKey(id))
                .forEach(id -> onlyIn(again, first, id)
                        .max(Comparator.comparingInt(
                                each -> markedName(id, each).length()))
                        .ifPresent(match -> {
                            ResourceId free = ManifestDiff.renamed(id, markedName(id, match));
                            for (int n = 2; first.containsKey(free); n++) {
                                free = ManifestDiff.renamed(id, markedName(id, match) + " (" + n + ")");
                            }
                            first.put(free, first.remove(id));
                            again.put(free, again.remove(match));
                            marked.put(id, free);
                        })));
        return marked;
    }

    /** Without a second render, a name counts as random if it differs from the other side's only where that is random. */
    private void markNamesLike(Map<ResourceId, ResourceId> marked, RepeatedRender other) {
        if (second.isEmpty()) {
            marked.forEach((id, markedId) -> onlyIn(first, other.first, id)
                    .filter(each ->
                            markedId.name().replaceFirst(" \\(\\d+\\)$", "").equals(markedName(id, each)))
                    .findFirst()
                    .ifPresent(match -> first.put(markedId, first.remove(match))));
        }
    }

    /** The resources of this kind and namespace that the other render lacks. */
    private static Stream<ResourceId> onlyIn(
            Map<ResourceId, JsonNode> render, Map<ResourceId, JsonNode> other, ResourceId like) {
        return render.keySet().stream()
                .filter(id -> !other.containsKey(id)
                        && ManifestDiff.renamed(id, like.name()).equals(like));
    }

    private static String markedName(ResourceId one, ResourceId other) {
        return RandomText.of(one.name(), other.name()).marked();
    }
}
