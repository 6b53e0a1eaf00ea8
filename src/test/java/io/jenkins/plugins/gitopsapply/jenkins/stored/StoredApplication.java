package io.jenkins.plugins.gitopsapply.jenkins.stored;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.Promised;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;

/** The Application that a paused Pipeline waits for, with its Deployment. It also plays the kubelet that the lab lacks. */
final class StoredApplication implements AutoCloseable {
    /** What Argo CD says of the restored Deployment, and no stored log does. */
    static final String UNAVAILABLE = "0 of 1 updated replicas are available";

    private static final String DEPLOYMENT = "web";

    private final String name;

    /** Puts the objects back as they were when Jenkins stopped, but with a rollout that has begun. */
    StoredApplication(String scenario) {
        name = "paused-" + scenario;
        JsonNode stored = Json.parse(Promised.read("1/paused/" + scenario + ".json"));
        // A run that was killed leaves them behind.
        close();
        if (Cluster.get("namespaces", "", name).isMissingNode()) {
            Cluster.create("namespaces", "", "{apiVersion: v1, kind: Namespace, metadata: {name: " + name + "}}");
        }
        Cluster.create("deployments", name, stored.path("deployment").toString());
        report("availableReplicas: 0");
        Cluster.create("applications", "argocd", stored.path("application").toString());
        Lab.await(
                "Argo CD has not seen the Deployment",
                () -> ManifestRun.call(Lab.setting("CI_TOKEN"), "GET", "applications/" + name + "?refresh=normal", null)
                        .text()
                        .contains(UNAVAILABLE));
    }

    void rollOut() {
        report("readyReplicas: 1, availableReplicas: 1, conditions: []");
    }

    void stall() {
        report("conditions: [{type: Progressing, status: 'False', reason: ProgressDeadlineExceeded}]");
    }

    String image() {
        return Json.text(deployment(), "/spec/template/spec/containers/0/image");
    }

    private void report(String status) {
        Cluster.patch(
                "deployments",
                name,
                DEPLOYMENT + "/status",
                "status: {observedGeneration: %s, replicas: 1, updatedReplicas: 1, %s}"
                        .formatted(deployment().at("/metadata/generation"), status));
    }

    private JsonNode deployment() {
        return Cluster.get("deployments", name, DEPLOYMENT);
    }

    @Override
    public void close() {
        Cluster.delete("applications", "argocd", name);
        Cluster.delete("deployments", name, DEPLOYMENT);
    }
}
