package io.jenkins.plugins.gitopsapply.argocd;

import static java.util.stream.Collectors.joining;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.LabRepository;
import java.util.List;
import java.util.Map;

/** An Application with a repository and a namespace of its own. It also plays the kubelet that the lab lacks. */
public final class Workload {
    private final LabRepository repository = new LabRepository();
    private final String name = Cluster.newNamespace("app");
    private String head;

    /** It starts with one ConfigMap, {@code settings}, whose value is "1". */
    public Workload() {
        head = repository.commit(Map.of("app/settings.yaml", Manifests.configMap("settings", "1")));
    }

    /** Of the Application, and of the namespace that it deploys to. */
    public String name() {
        return name;
    }

    public LabRepository repository() {
        return repository;
    }

    public String head() {
        return head;
    }

    /** Commits a file to the deployed folder; empty content deletes it. */
    public String commit(String file, String content) {
        head = repository.commit(Map.of("app/" + file, content));
        return head;
    }

    public String set(String value) {
        return commit("settings.yaml", Manifests.configMap("settings", value));
    }

    public String manifest() {
        return manifest("", "main", "");
    }

    public String manifest(String metadata, String revision, String spec) {
        return Manifests.object(
                "Application",
                name,
                metadata,
                Manifests.destination(name)
                        + ", source: {repoURL: '%s', path: app, targetRevision: %s}, "
                                .formatted(repository.url(), revision)
                        + Manifests.syncedQuickly(spec));
    }

    /** The value that is live; empty where the ConfigMap is not. */
    public String liveValue() {
        return Json.text(Cluster.get("configmaps", name, "settings"), "/data/value");
    }

    public void rollOut(String deployment) {
        long generation = Cluster.await("deployments", name, deployment)
                .at("/metadata/generation")
                .asLong();
        Cluster.patch(
                "deployments",
                name,
                deployment + "/status",
                "status: {observedGeneration: " + generation
                        + ", replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}");
    }

    /** As the Deployment controller does when a rollout has made no progress for too long. */
    public void stall(String deployment) {
        long generation = Cluster.await("deployments", name, deployment)
                .at("/metadata/generation")
                .asLong();
        Cluster.patch(
                "deployments",
                name,
                deployment + "/status",
                "status: {observedGeneration: " + generation
                        + ", conditions: [{type: Progressing, status: 'False', reason: ProgressDeadlineExceeded}]}");
    }

    public boolean has(String configMap) {
        return Cluster.get("configmaps", name, configMap).isObject();
    }

    public void failJob(String job, String message) {
        endJob(job, "failed: 1", List.of("FailureTarget", "Failed"), message);
    }

    public void completeJob(String job) {
        endJob(
                job,
                "succeeded: 1, completionTime: '2026-01-01T00:00:01Z'",
                List.of("SuccessCriteriaMet", "Complete"),
                "");
    }

    private void endJob(String job, String counts, List<String> conditions, String message) {
        Cluster.await("jobs", name, job);
        String all = conditions.stream()
                .map(type -> "{type: %s, status: 'True', message: '%s'}".formatted(type, message))
                .collect(joining(", "));
        Cluster.patch(
                "jobs",
                name,
                job + "/status",
                "status: {startTime: '2026-01-01T00:00:00Z', %s, conditions: [%s]}".formatted(counts, all));
    }
}
