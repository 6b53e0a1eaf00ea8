package io.jenkins.plugins.gitopsapply.argocd.sync;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** One of an Application's Kubernetes resources. The core group, and a namespace that there is none of, are empty. */
@Restricted(NoExternalUse.class)
public record ResourceId(String group, String kind, String namespace, String name) {
    /** Of an entry in an Application's status, or among its managed resources. */
    public static ResourceId of(JsonNode entry) {
        return new ResourceId(
                Json.text(entry, "/group"),
                Json.text(entry, "/kind"),
                Json.text(entry, "/namespace"),
                Json.text(entry, "/name"));
    }

    public ResourceId in(String otherNamespace) {
        return new ResourceId(group, kind, otherNamespace, name);
    }

    /** As the argocd program writes it. */
    @Override
    public String toString() {
        return group + ":" + kind + ":" + (namespace.isEmpty() ? "" : namespace + "/") + name;
    }
}
