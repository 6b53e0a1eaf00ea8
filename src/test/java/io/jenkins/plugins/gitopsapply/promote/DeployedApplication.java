package io.jenkins.plugins.gitopsapply.promote;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;

/** An Application that has been synced once, in a namespace of the same name. It plays the kubelet for the Deployment {@code web}. */
public record DeployedApplication(String name) {
    /** @param source its source or sources, as the inside of a flow mapping */
    public static DeployedApplication of(String source, boolean automated) {
        String name = Cluster.newNamespace("shop");
        ManifestRun.given(Manifests.object(
                        "Application",
                        name,
                        "labels: {shop: " + name + "}",
                        Manifests.destination(name) + ", " + source + ", "
                                + Manifests.syncedQuickly(automated ? "syncPolicy: {automated: {}}" : "")))
                .with(DeployOption.SYNC)
                .apply()
                .succeeded();
        return new DeployedApplication(name);
    }

    /** Of the CronJob or Deployment {@code web}. */
    public String image() {
        JsonNode job = Cluster.get("cronjobs", name, "web");
        return (job.isObject() ? job : deployment())
                .path("spec")
                .findValue("image")
                .asText();
    }

    /** Waits until the Deployment has this tag, and reports its rollout as done. */
    public void rollOut(String tag) {
        report(tag, "replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1, conditions: []");
    }

    /** As the Deployment controller does when a rollout has made no progress for too long. */
    public void stall(String tag) {
        report(tag, "conditions: [{type: Progressing, status: 'False', reason: ProgressDeadlineExceeded}]");
    }

    public void loseItsPod(String tag) {
        report(tag, "readyReplicas: 0, availableReplicas: 0");
    }

    private void report(String tag, String status) {
        Lab.await(
                "the Deployment never had the tag " + tag,
                () -> deployment().isObject() && image().endsWith(":" + tag));
        Cluster.patch(
                "deployments",
                name,
                "web/status",
                "status: {observedGeneration: " + deployment().at("/metadata/generation") + ", " + status + "}");
    }

    private JsonNode deployment() {
        return Cluster.get("deployments", name, "web");
    }
}
