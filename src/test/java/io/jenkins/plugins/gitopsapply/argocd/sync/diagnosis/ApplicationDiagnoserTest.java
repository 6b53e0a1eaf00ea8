package io.jenkins.plugins.gitopsapply.argocd.sync.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Kubelet;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.LabRepository;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.lab.SteppedRun;
import io.jenkins.plugins.gitopsapply.promote.argocd.wait.WaitRun;
import io.jenkins.plugins.gitopsapply.report.MarkdownReport;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import io.jenkins.plugins.gitopsapply.run.RunState;
import io.jenkins.plugins.gitopsapply.run.diagnosis.DiagnosisReader;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Argo CD and Kubernetes are real. The test writes what the controllers and the kubelet would. */
class ApplicationDiagnoserTest {
    private static final String CRASHING = """
            {phase: Running, containerStatuses: [{name: main, image: example, imageID: x, ready: false, restartCount: 4,
              state: {waiting: {reason: CrashLoopBackOff, message: back-off 40s}}, lastState: {terminated: {exitCode: 2, reason: Error}}}]}""";
    private static final String FAILED = """
            {phase: Failed, containerStatuses: [{name: main, image: example, imageID: x, ready: false, restartCount: 0,
              state: {terminated: {exitCode: 1, reason: Error}}}]}""";

    private final Workload workload = new Workload();
    private final String name = workload.name();

    private String ownedBy(String plural, String owner) {
        JsonNode live = Cluster.await(plural, name, owner);
        return "ownerReferences: [{apiVersion: %s, kind: %s, name: %s, uid: '%s', controller: true}]"
                .formatted(live.path("apiVersion"), live.path("kind"), owner, Json.text(live, "/metadata/uid"));
    }

    private void addPod(Kubelet kubelet, String owner, String restartPolicy, String status) {
        Cluster.create("pods", name, """
                {apiVersion: v1, kind: Pod, metadata: {name: pod-1, %s}, spec: {nodeName: %s, restartPolicy: %s,
                  containers: [{name: main, image: example, env: [{name: DB_PASSWORD, value: from-the-pod-spec}]}]}}
                """.formatted(owner, kubelet.node(), restartPolicy));
        Cluster.patch("pods", name, "pod-1/status", "status: " + status);
        for (String type : List.of("Warning", "Normal")) {
            Cluster.create("events", name, """
                    {apiVersion: v1, kind: Event, metadata: {generateName: e}, type: %1$s, reason: BackOff, count: 4, message: A %1$s one,
                     involvedObject: {kind: Pod, namespace: %2$s, name: pod-1, uid: '%3$s'}}
                    """.formatted(
                            type, name, Json.text(Cluster.get("pods", name, "pod-1"), "/metadata/uid")));
        }
        Lab.await(
                "Argo CD did not see the Pod fail",
                () -> Json.items(ManifestRun.asAdmin("GET", "applications/" + name + "/resource-tree", null)
                                .path("nodes"))
                        .anyMatch(node -> Json.text(node, "/kind").equals("Pod")
                                && Json.text(node, "/health/status").equals("Degraded")));
    }

    private void crash(Kubelet kubelet) {
        Cluster.create(
                "replicasets",
                name,
                Manifests.deployment("web")
                        .replace("Deployment", "ReplicaSet")
                        .replace(
                                "metadata: {name: web}",
                                "metadata: {name: web-1, " + ownedBy("deployments", "web") + "}"));
        kubelet.log(
                name,
                "pod-1",
                "main",
                true,
                "too early\n" + "starting\n".repeat(DiagnosisReader.MOST_LOG_LINES)
                        + "logging in with from-the-pod-spec\npanic: no database\n");
        addPod(kubelet, ownedBy("replicasets", "web-1"), "Always", CRASHING);
    }

    @Test
    void aCrashIsExplainedFromBeforeTheRollbackRemovesItsPod() throws IOException {
        ManifestRun deploy = ManifestRun.given(workload.manifest())
                .deploying()
                .with(DeployOption.SYNC_PRUNE, DeployOption.ROLLBACK_ON_FAILURE);
        deploy.apply().succeeded();
        workload.commit("web.yaml", Manifests.deployment("web"));
        try (var kubelet = new Kubelet()) {
            RunResult result = deploy.within(300)
                    .when("but Progressing", () -> {
                        crash(kubelet);
                        workload.stall("web");
                    })
                    .apply();

            assertThat(result.failure())
                    .containsSubsequence(
                            "is Degraded",
                            "It was rolled back",
                            "Pod " + name + "/pod-1: Degraded: back-off 40s",
                            "Warning event BackOff (4 times): A Warning one",
                            "Container \"main\" exited with code 2 (Error) and was restarted. Its last log lines:",
                            "| logging in with (masked)",
                            "| panic: no database");
            assertThat(result.everything()).doesNotContain("from-the-pod-spec", "too early", "A Normal one");
            assertThat(Json.tree(result.report()).at("/waits/0/diagnosis/resources/1/logs/0/lines"))
                    .hasSize(DiagnosisReader.MOST_LOG_LINES);
            assertThat(MarkdownReport.of(result.report())).contains("panic: no database");
        }
    }

    @Test
    void aTimeoutIsExplainedAsFarAsTheCredentialMayRead() throws IOException {
        workload.commit("web.yaml", Manifests.deployment("web"));
        String role =
                ", roles: [{name: r, policies: ['p, proj:%1$s:r, applications, get, %1$s/*, allow']}]".formatted(name);
        ManifestRun.given(
                        Manifests.project(name, Manifests.OPEN_PROJECT + role),
                        workload.manifest("", "main", "project: " + name))
                .with(DeployOption.SYNC)
                .apply()
                .succeeded();
        String token = Json.text(ManifestRun.asAdmin("POST", "projects/" + name + "/roles/r/token", "{}"), "/token");
        try (var kubelet = new Kubelet();
                var log = new RunLog(line -> {})) {
            crash(kubelet);
            SteppedRun run = WaitRun.named(name).as(token).stepped(log);
            RunState timedOut = run.advance(run.advance(run.start(), Duration.ofMinutes(1)), Duration.ZERO);

            // It has only the clean-up time, which a busy machine can miss.
            var text = new StringBuilder();
            Lab.await("no diagnosis was read in time", () -> {
                text.replace(0, text.length(), run.timeOut(timedOut));
                return text.indexOf("Logs are left out") >= 0 && text.indexOf("Warning event") >= 0;
            });
            assertThat(text.toString())
                    .startsWith("Timed out")
                    .contains("exited with code 2", "permission denied: logs, get")
                    .doesNotContain("panic");
        }
    }

    @Test
    void aFailedHookOfAChildApplicationShowsItsLog() throws IOException {
        workload.commit("hook.yaml", Manifests.hook("migrate", "PreSync"));
        var parent = new LabRepository();
        parent.commit(Map.of(
                "app/child.yaml",
                workload.manifest("namespace: argocd", "main", "project: default, syncPolicy: {automated: {}}")));
        String manifest = Manifests.object(
                "Application",
                name + "-parent",
                "",
                Manifests.destination("argocd") + ", source: {repoURL: '" + parent.url() + "', path: app}");
        try (var kubelet = new Kubelet()) {
            kubelet.log(name, "pod-1", "main", false, "column \"price\" already exists\n");

            RunResult result = ManifestRun.given(manifest)
                    .deploying()
                    .with(DeployOption.WAIT_FOR_CHILDREN)
                    .when("waiting for completion of hook", () -> {
                        addPod(kubelet, ownedBy("jobs", "migrate"), "Never", FAILED);
                        workload.failJob("migrate", "BackoffLimitExceeded");
                    })
                    .apply();

            ManifestRun.call(Lab.setting("CI_TOKEN"), "DELETE", "applications/" + name + "/operation", "");
            assertThat(result.failure())
                    .containsSubsequence(
                            "has a child that failed", "exited with code 1", "| column \"price\" already exists");
        }
    }

    @Test
    void aMissingNamespaceHasItsOwnRemedy() {
        String manifest = workload.manifest().replace("namespace: " + name, "namespace: " + name + "-missing");

        assertThat(ManifestRun.given(manifest).deploying().apply().failure()).contains("Add CreateNamespace=true");
    }
}
