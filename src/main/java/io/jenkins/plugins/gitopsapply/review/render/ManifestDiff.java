package io.jenkins.plugins.gitopsapply.review.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.preview.ComparableManifests;
import io.jenkins.plugins.gitopsapply.argocd.sync.ResourceId;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** How two renders of one application differ. */
final class ManifestDiff {
    private final String namespace;
    private final IgnoredPaths ignored;
    private final Map<ResourceId, JsonNode> before;
    private final Map<ResourceId, JsonNode> after;
    /** The manifests with their ignored paths, by their parts that are compared. */
    private final IdentityHashMap<JsonNode, JsonNode> whole = new IdentityHashMap<>();

    private final List<String> random = new ArrayList<>();

    /** @param namespace that of the resources that name none */
    ManifestDiff(List<JsonNode> before, List<JsonNode> after, String namespace, IgnoredPaths ignored) {
        this.namespace = namespace;
        this.ignored = ignored;
        this.before = byId(before);
        this.after = byId(after);
    }

    private Map<ResourceId, JsonNode> byId(List<JsonNode> manifests) {
        var resources = new LinkedHashMap<ResourceId, JsonNode>();
        for (JsonNode manifest : manifests) {
            ResourceId written = ComparableManifests.id(manifest);
            ResourceId id = written.namespace().isEmpty() ? written.in(namespace) : written;
            // Hooks may share a generateName. Of two resources with one name, Argo CD applies the last.
            for (int n = 2;
                    resources.containsKey(id) && manifest.at("/metadata/name").isMissingNode();
                    n++) {
                id = renamed(id, written.name() + " (" + n + ")");
            }
            JsonNode compared = ignored.removeFrom(ComparableManifests.of(manifest));
            whole.put(compared, manifest);
            resources.put(id, compared);
        }
        return resources;
    }

    static ResourceId renamed(ResourceId id, String name) {
        return new ResourceId(id.group(), id.kind(), id.namespace(), name);
    }

    /** Whether a second render could show that a difference is none. */
    boolean mayHaveRandomValues() {
        return before.entrySet().stream()
                        .anyMatch(resource -> !resource.getValue().equals(after.get(resource.getKey())))
                && !after.isEmpty();
    }

    /**
     * Stops counting what is random on both sides.
     *
     * @param beforeAgain a second render of the same source; empty where there can be none
     * @param afterAgain the same, asked for only if it can matter
     */
    void discountRandom(Optional<List<JsonNode>> beforeAgain, Supplier<Optional<List<JsonNode>>> afterAgain) {
        var old = new RepeatedRender(before, beforeAgain.map(this::byId));
        if (old.isKnownToBeFixed()) {
            return;
        }
        var wanted = new RepeatedRender(after, afterAgain.get().map(this::byId));
        old.markNamesWith(wanted);
        for (ResourceId id : before.keySet().stream().filter(after::containsKey).toList()) {
            if (!side(before, id).equals(side(after, id))) {
                RandomValues.Marked marked = old.values(id).markWith(wanted.values(id));
                marked.paths().forEach(path -> random.add(id.kind() + " " + id.name() + ": " + path));
                replace(before, id, marked.before());
                replace(after, id, marked.after());
            }
        }
    }

    private void replace(Map<ResourceId, JsonNode> render, ResourceId id, JsonNode marked) {
        whole.put(marked, manifestOf(side(render, id)));
        render.put(id, marked);
    }

    /** The resources that differ, in the order of their ids. */
    List<ChangedResource> changed() {
        return Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .sorted(Comparator.comparing(ResourceId::kind).thenComparing(ResourceId::toString))
                .filter(id -> !Objects.equals(before.get(id), after.get(id)))
                .map(id -> new ChangedResource(id, side(before, id), side(after, id)))
                .toList();
    }

    private static JsonNode side(Map<ResourceId, JsonNode> render, ResourceId id) {
        return render.getOrDefault(id, MissingNode.getInstance());
    }

    /** The manifest that a side of a changed resource was made from. */
    JsonNode manifestOf(JsonNode side) {
        return whole.getOrDefault(side, side);
    }

    /** Adds the differences, and what cannot be told, to a finding. */
    void addTo(Finding finding, Secrets secrets) {
        Secrets strict = secrets.includingSuspects();
        finding.show(
                changed().stream().map(resource -> change(resource, strict)).toList());
        List<String> hidden = after.keySet().stream()
                .filter(id -> id.group().isEmpty()
                        && id.kind().equals("Secret")
                        && before.containsKey(id)
                        && !manifestOf(side(after, id)).path("data").isEmpty())
                .map(id -> "Secret " + id.name())
                .toList();
        if (!hidden.isEmpty()) {
            finding.notComparable(hidden);
        }
        if (!random.isEmpty()) {
            finding.remark("Random in each render, and not counted: %s.", random);
        }
    }

    private Change change(ChangedResource resource, Secrets secrets) {
        String written = Json.text(
                manifestOf(resource.after().isObject() ? resource.after() : resource.before()), "/metadata/namespace");
        return Change.of(
                new Subject(resource.id().kind(), resource.id().name(), written.isEmpty() ? null : written),
                resource.action(),
                Comparison.of(resource.before(), resource.after(), secrets, Set.of()));
    }

    /** A side on which it does not exist is a missing node. */
    record ChangedResource(ResourceId id, JsonNode before, JsonNode after) {
        Change.Action action() {
            return before.isMissingNode()
                    ? Change.Action.CREATE
                    : after.isMissingNode() ? Change.Action.DELETE : Change.Action.UPDATE;
        }
    }
}
