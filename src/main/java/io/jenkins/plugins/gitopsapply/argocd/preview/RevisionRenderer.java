package io.jenkins.plugins.gitopsapply.argocd.preview;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.sync.RenderedManifests;
import io.jenkins.plugins.gitopsapply.argocd.sync.ResourceId;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Renders an existing application at another revision, without a write. Argo CD gives only the manifests, so how they
 * differ from the present ones is carried over to its own prediction, which knows about defaults and ignored fields.
 */
record RevisionRenderer(ApplicationId id, JsonNode live, ArgoCdClient client) {

    /** @param position of the source, counted from zero */
    RenderedApplication render(int position, String revision, List<RenderedResource> current) {
        Map<ResourceId, RenderedResource> known = new HashMap<>();
        current.forEach(resource -> known.put(resource.id(), resource));
        List<RenderedResource> resources = RenderedManifests.at(id, live, position, revision, client).all().stream()
                .filter(manifest -> !isHook(manifest))
                .map(manifest -> predict(manifest, known))
                .toList();

        var caveats = new ArrayList<String>();
        if (!Revisions.isCommit(revision)) {
            caveats.add("If \"" + (revision.isEmpty() ? "HEAD" : revision)
                    + "\" has moved in the last minutes, Argo CD 3.1 may have rendered its earlier commit.");
        }
        if (resources.stream().anyMatch(resource -> resource.id().kind().equals("Secret"))) {
            caveats.add("Argo CD hides Secrets at another revision, so a changed value in one does not show.");
        }
        return new RenderedApplication(resources, caveats, List.of()).replacing(current);
    }

    private static boolean isHook(JsonNode manifest) {
        JsonNode annotations = manifest.at("/metadata/annotations");
        return annotations.has("argocd.argoproj.io/hook") || annotations.has("helm.sh/hook");
    }

    private RenderedResource predict(JsonNode manifest, Map<ResourceId, RenderedResource> known) {
        ResourceId written = ComparableManifests.id(manifest);
        ResourceId placed =
                written.namespace().isEmpty() ? written.in(Json.text(live, "/spec/destination/namespace")) : written;
        JsonNode target = ComparableManifests.of(manifest);
        RenderedResource now = known.getOrDefault(placed, known.get(written.in("")));
        if (now == null) {
            // Only another resource of its kind tells whether it has a namespace.
            boolean namespaced = known.keySet().stream()
                    .anyMatch(other -> other.kind().equals(written.kind())
                            && !other.namespace().isEmpty());
            return new RenderedResource(namespaced ? placed : written, MissingNode.getInstance(), target, target);
        }
        JsonNode base = now.predicted().isMissingNode() ? now.live() : now.predicted();
        return new RenderedResource(
                now.id(),
                now.live(),
                target,
                applyDifference(base, ComparableManifests.hideSecret(now.target()), target));
    }

    /** Does to {@code base} what was done to {@code before} to make {@code after}. */
    static JsonNode applyDifference(JsonNode base, JsonNode before, JsonNode after) {
        if (before.equals(after)) {
            return base;
        }
        if (base.isObject() && after.isObject()) {
            ObjectNode result = base.deepCopy();
            result.remove(
                    Json.keys(before).stream().filter(key -> !after.has(key)).toList());
            Json.keys(after)
                    .forEach(
                            key -> result.set(key, applyDifference(base.path(key), before.path(key), after.path(key))));
            result.properties().removeIf(field -> field.getValue().isMissingNode());
            return result;
        }
        if (base.isArray() && after.isArray()) {
            ArrayNode result = Json.array();
            for (JsonNode item : after) {
                JsonNode old = counterpart(item, result.size(), before);
                JsonNode present = counterpart(item, result.size(), base);
                result.add(
                        item.isObject() && old.isObject() && present.isObject()
                                ? applyDifference(present, old, item)
                                : item);
            }
            return result;
        }
        return after;
    }

    private static JsonNode counterpart(JsonNode item, int position, JsonNode list) {
        List<JsonNode> sameName = Json.items(list)
                .filter(other -> other.path("name").equals(item.path("name")))
                .toList();
        if (item.has("name") && sameName.size() < 2) {
            return sameName.isEmpty() ? MissingNode.getInstance() : sameName.get(0);
        }
        return list.path(position);
    }
}
