package io.jenkins.plugins.gitopsapply.argocd.preview;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.sync.ResourceId;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Makes the manifests that Argo CD renders comparable with those of another render. */
@Restricted(NoExternalUse.class)
public final class ComparableManifests {
    private static final String HIDDEN = "hidden";

    private ComparableManifests() {}

    /** Without what Argo CD adds for itself, and with one mask for every value of a Secret. */
    public static JsonNode of(JsonNode manifest) {
        return hideSecret(RenderedResource.withoutServerFields(manifest));
    }

    /** As the manifest has it: a hook may have only the start of its name, and most have no namespace. */
    public static ResourceId id(JsonNode manifest) {
        String name = Json.text(manifest, "/metadata/name");
        return new ResourceId(
                Json.text(manifest, "/apiVersion").replaceFirst("/?[^/]*$", ""),
                Json.text(manifest, "/kind"),
                Json.text(manifest, "/metadata/namespace"),
                name.isEmpty() ? Json.text(manifest, "/metadata/generateName") : name);
    }

    /** Argo CD's masks vary in length between calls, which would look like changes. */
    static JsonNode hideSecret(JsonNode manifest) {
        JsonNode copy = manifest.deepCopy();
        if (Json.text(copy, "/kind").equals("Secret") && copy.path("data") instanceof ObjectNode data) {
            Json.keys(data).forEach(key -> data.put(key, HIDDEN));
        }
        return copy;
    }
}
