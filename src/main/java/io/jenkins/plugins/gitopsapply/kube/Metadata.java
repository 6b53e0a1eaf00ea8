package io.jenkins.plugins.gitopsapply.kube;

import com.fasterxml.jackson.databind.JsonNode;

/** Reads what every Kubernetes object has. */
public final class Metadata {
    private Metadata() {}

    /** Whether it has been deleted, and is only held up by its finalizers. */
    public static boolean terminating(JsonNode object) {
        return object.at("/metadata/deletionTimestamp").isTextual();
    }
}
