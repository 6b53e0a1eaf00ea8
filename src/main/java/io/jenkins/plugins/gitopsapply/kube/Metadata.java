package io.jenkins.plugins.gitopsapply.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Reads what every Kubernetes object has. */
@Restricted(NoExternalUse.class)
public final class Metadata {
    /** A regular expression for a namespace, and for one part of a host name. */
    public static final String DNS_LABEL = "[a-z0-9](?:[-a-z0-9]{0,61}[a-z0-9])?";

    private Metadata() {}

    /** Whether it has been deleted, and only waits for its finalizers. */
    public static boolean terminating(JsonNode object) {
        return object.at("/metadata/deletionTimestamp").isTextual();
    }

    /** The {@code uid} and {@code resourceVersion} with which a write reaches only the object as it was read. */
    public static ObjectNode preconditions(JsonNode read) {
        return Json.object()
                .put("uid", Json.text(read, "/metadata/uid"))
                .put("resourceVersion", Json.text(read, "/metadata/resourceVersion"));
    }
}
