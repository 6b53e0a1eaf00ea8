package io.jenkins.plugins.gitopsapply.promote.flux;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.FluxNamespace;
import io.jenkins.plugins.gitopsapply.lab.Kubelet;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.promote.PromotionRun;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;

@Tag("concurrent")
@ResourceLock(value = FluxCluster.LOCK, mode = ResourceAccessMode.READ)
class FluxDiagnosisTest {
    private static final String PASSWORD = "hunter2-of-the-shop";

    @AutoClose
    private final FluxNamespace flux = new FluxNamespace();

    @AutoClose
    private final Kubelet kubelet = new Kubelet();

    FluxDiagnosisTest() throws IOException {
        ObjectNode node = Cluster.get("nodes", "", kubelet.node()).deepCopy();
        node.putObject("metadata").put("name", kubelet.node());
        FluxCluster.create("api/v1/nodes", node.toString());
    }

    private void crash(String pod, String labels) {
        String pods = "api/v1/namespaces/" + flux.name() + "/pods";
        FluxCluster.create(pods, """
                {metadata: {name: %s, labels: %s},
                 spec: {nodeName: %s, containers: [{name: main, image: example, env: [{name: DB_PASSWORD, value: %s}]}]}}
                """.formatted(pod, labels, kubelet.node(), PASSWORD));
        FluxCluster.patch(pods + "/" + pod + "/status", """
                status:
                  phase: Running
                  containerStatuses:
                    - {name: main, image: example, imageID: '', ready: false, restartCount: 3,
                       state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1, reason: Error}}}
                """);
        FluxCluster.create("api/v1/namespaces/" + flux.name() + "/events", """
                {metadata: {name: %1$s}, type: Warning, reason: BackOff, message: Back-off restarting %1$s,
                 involvedObject: {kind: Pod, namespace: %2$s, name: %1$s, uid: '%3$s'}}
                """.formatted(
                        pod, flux.name(), Json.text(FluxCluster.get(pods + "/" + pod), "/metadata/uid")));
        kubelet.log(flux.name(), pod, "main", true, pod + " cannot log in with " + PASSWORD + "\n");
    }

    @Test
    void endsAFailedWaitWithTheEventsAndLogOfAWorkloadOrAHook() {
        FluxPromotions.deployRelease(flux, "ChartVersion");
        flux.startOnly(image -> image.endsWith(":1"));
        crash("web-1", "{app: web}");
        String[] explained = {
            "Warning event BackOff: Back-off restarting web-1", "exited with code 1", "| web-1 cannot log in with"
        };

        RunResult promoted = new PromotionRun(FluxPromotions.target(flux, "hr/web"))
                .tag("2")
                .within(90)
                .apply();
        assertThat(promoted.failure()).contains("progress deadline").contains(explained);
        assertThat(promoted.everything()).doesNotContain(PASSWORD);

        var reconcile = new ReconcileRun(flux);
        reconcile.kubeconfig = flux.kubeconfigAllowing(
                "get,list,patch", "helmreleases,helmcharts,kustomizations,gitrepositories,deployments,pods");
        assertThat(reconcile.apply("hr/web").failure())
                .contains("CrashLoopBackOff", "Events are left out", "Logs are left out");

        flux.setControllersRunning(false);
        String jobs = "apis/batch/v1/namespaces/" + flux.name() + "/jobs";
        FluxCluster.create(jobs, """
                {metadata: {name: migrate, annotations: {helm.sh/hook: pre-upgrade}},
                 spec: {template: {spec: {restartPolicy: OnFailure, containers: [{name: main, image: example}]}}}}
                """);
        crash(
                "migrate-1",
                FluxCluster.get(jobs + "/migrate")
                        .at("/spec/selector/matchLabels")
                        .toString());
        flux.patch("HelmRelease", "web/status", """
                status:
                  conditions:
                    - {type: Stalled, status: 'True', reason: RetriesExceeded, message: once, lastTransitionTime: '2026-01-01T00:00:00Z'}
                    - {type: Ready, status: 'False', reason: UpgradeFailed, lastTransitionTime: '2026-01-01T00:00:00Z',
                       message: 'pre-upgrade hooks failed: job migrate failed: BackoffLimitExceeded'}
                """);
        reconcile.kubeconfig = FluxCluster.kubeconfig();
        reconcile.request = false;
        String failure = reconcile.apply("ks/apps").failure();
        assertThat(failure)
                .contains(explained)
                .contains("pre-upgrade hooks failed", "| migrate-1 cannot log in with")
                .doesNotContain(PASSWORD);
    }
}
