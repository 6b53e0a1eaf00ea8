package io.jenkins.plugins.gitopsapply.lab;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.net.Http;
import io.jenkins.plugins.gitopsapply.net.HttpReply;
import okhttp3.RequestBody;

/**
 * A canary of Argo Rollouts, whose controller the lab lacks. Each method writes the status that the controller would,
 * so Argo CD's real health check and actions work on it.
 */
public record Rollout(String namespace, String name) {
    /** The indexes of the pauses in {@link #manifest}. */
    public static final int FIRST_PAUSE = 1;

    public static final int TIMED_PAUSE = 3;
    public static final int LAST_PAUSE = 5;

    private static final int STEPS = 6;
    private static final String API = "apis/argoproj.io/v1alpha1/";
    private static final String NOW = "'2026-01-01T00:00:00Z'";
    private static final String NOT_PAUSED = "pauseConditions: null, controllerPause: null, ";
    private static final String NOT_ABORTED = "abort: null, abortedAt: null, ";
    private static final String CRD = """
            {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: rollouts.argoproj.io},
             spec: {group: argoproj.io, scope: Namespaced, names: {kind: Rollout, plural: rollouts},
              versions: [{name: v1alpha1, served: true, storage: true, subresources: {status: {}},
               schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}""";

    /** Also installs the kind, unless another test has. */
    public String manifest() {
        HttpReply reply =
                send("POST", "apis/apiextensions.k8s.io/v1/customresourcedefinitions", "application/json", CRD);
        assertThat(reply.status()).as(reply.text()).isIn(201, 409);
        Lab.await("the kind Rollout was not served", () -> get(API + "rollouts").successful());
        return """
                {apiVersion: argoproj.io/v1alpha1, kind: Rollout, metadata: {name: %1$s}, spec: {replicas: 1,
                 selector: {matchLabels: {app: %1$s}},
                 template: {metadata: {labels: {app: %1$s}}, spec: {containers: [{name: main, image: example}]}},
                 strategy: {canary: {steps: [{setWeight: 20}, {pause: {}}, {setWeight: 50}, {pause: {duration: 1h}},
                  {setWeight: 80}, {pause: {}}]}}}}
                """.formatted(name);
    }

    /** The live object, once it exists. */
    public JsonNode read() {
        Lab.await("Rollout " + name + " did not appear", () -> get(path()).successful());
        return get(path()).json();
    }

    /** Progressing: a new version is on its way to this step. */
    public void progress(int step) {
        write("Progressing", "more replicas need to be updated", "old", step, NOT_PAUSED + NOT_ABORTED);
    }

    /** Suspended: a new version waits at one of the pauses. */
    public void pause(int step) {
        String paused = "controllerPause: true, pauseConditions: [{reason: CanaryPauseStep, startTime: " + NOW + "}], ";
        write("Paused", "CanaryPauseStep", "old", step, paused + NOT_ABORTED);
    }

    /** Degraded: the old version runs again. */
    public void abort() {
        String aborted = "abort: true, abortedAt: " + NOW + ", promoteFull: null, ";
        write("Degraded", "RolloutAborted: Rollout aborted update to revision 2", "old", 0, NOT_PAUSED + aborted);
    }

    /** Healthy: the new version is the stable one. */
    public void complete() {
        write("Healthy", "", "new", STEPS, NOT_PAUSED + NOT_ABORTED + "promoteFull: null, ");
    }

    private void write(String phase, String message, String stable, int step, String more) {
        String status = """
                status: {phase: %s, message: '%s', stableRS: %s, currentPodHash: new, currentStepIndex: %d, %s
                 observedGeneration: '%s', replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1}
                """.formatted(phase, message, stable, step, more, Json.text(read(), "/metadata/generation"));
        HttpReply reply = send("PATCH", path() + "/status", "application/merge-patch+json", status);
        assertThat(reply.status()).as(reply.text()).isEqualTo(200);
    }

    private String path() {
        return API + "namespaces/" + namespace + "/rollouts/" + name;
    }

    private static HttpReply get(String path) {
        return Cluster.send(Lab.setting("KUBERNETES"), Lab.setting("KUBERNETES_TOKEN"), "GET", path, null);
    }

    private static HttpReply send(String method, String path, String type, String yaml) {
        RequestBody body = Http.body(type, Cluster.tree(yaml).toString());
        return Cluster.send(Lab.setting("KUBERNETES"), Lab.setting("KUBERNETES_TOKEN"), method, path, body);
    }
}
