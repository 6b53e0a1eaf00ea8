package io.jenkins.plugins.gitopsapply.argocd.kind.application;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.sync.ResourceId;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncOptions;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncParameters;
import java.util.Optional;

/** Which of an Application's resources Argo CD's controller keeps when it deletes the application with them. */
record DeletePolicy(JsonNode application, ServerInfo server) {
    /**
     * Why a resource stays, if it does.
     *
     * @param live a missing node where it cannot be read
     */
    Optional<String> reasonToKeep(ResourceId id, JsonNode live) {
        if (id.kind().equals("CustomResourceDefinition") && id.group().equals("apiextensions.k8s.io")) {
            return Optional.of("Argo CD never deletes a CRD");
        }
        if (SyncOptions.annotationValues(live, "helm.sh/resource-policy").anyMatch("keep"::equals)) {
            return Optional.of("it has helm.sh/resource-policy: keep");
        }
        return SyncOptions.of(application, SyncParameters.PLAIN, server).reason("Delete=false", live);
    }
}
