package io.jenkins.plugins.gitopsapply.argocd.model;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;

/**
 * An object as Kubernetes holds it.
 *
 * @param uid empty where it does not exist
 * @param content changes with each write but those of Argo CD's controllers to its status. It holds the
 *     resourceVersion, for the kinds that have no status.
 * @param owner the one in the plugin's record; empty for none
 * @param set the name of the ApplicationSet that owns it; empty for none
 */
record StoredObject(String uid, String content, String owner, String set, boolean terminating) {
    static final StoredObject ABSENT = new StoredObject("", "", "", "", false);

    static StoredObject of(JsonNode object, Object content) {
        JsonNode metadata = object.path("metadata");
        JsonNode record = Json.parse(metadata.path("annotations")
                .path("gitops-apply.jenkins.io/record")
                .asText());
        return object.isMissingNode()
                ? ABSENT
                : new StoredObject(
                        Json.text(metadata, "/uid"),
                        content.toString(),
                        Json.text(record, "/owner"),
                        Json.text(metadata, "/ownerReferences/0/name"),
                        metadata.has("deletionTimestamp"));
    }

    boolean exists() {
        return !uid.isEmpty();
    }

    boolean isUnchangedIn(StoredObject later) {
        // That a set lets go of its applications is part of the set's own deletion.
        return uid.equals(later.uid) && content.equals(later.content) && (set.equals(later.set) || later.set.isEmpty());
    }
}
