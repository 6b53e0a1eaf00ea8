package io.jenkins.plugins.gitopsapply.argocd.action;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Installations;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdLogin;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Rollout;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ActionTest {
    private static final String WEB = "apps:Deployment:web";
    private static final String CANARY = "argoproj.io:Rollout:canary";

    private final Workload app = new Workload();
    private final String post = "POST /api/v1/applications/" + app.name() + "/resource/actions/v2";
    private ArgoCdConnection connection = ManifestRun.connection(ManifestRun.token());

    @Test
    void restartsAndScalesADeploymentOnceAndWaitsForItsNewPods() throws IOException {
        app.commit("web.yaml", Manifests.deployment("web"));
        sync();
        app.rollOut("web");
        awaitHealth("Healthy");

        assertThat(plan("restart", "apps:Deployment:wbe").failure()).contains("no live resource", app.name() + "/web");
        assertThat(plan("restrat", WEB).failure()).contains("has no action", "It offers: ", "restart, scale.");
        // Before 3.3, Argo CD does not list the opposite action, which tells that this one is done.
        if (ManifestRun.atLeast(3, 3)) {
            assertThat(plan("resume", WEB).succeeded().changed()).isFalse();
        }
        assertThat(plan("scale", WEB).failure()).contains("has parameters: replicas");
        assertThat(plan("restart", "apps:Deployment:*").console()).contains("action: restart", "1 to update");
        assertThat(deployment().at("/metadata/generation").asInt()).isOne();

        ArgoCdConnection direct = connection;
        connection = ManifestRun.connection(new ArgoCdLogin.TokenLogin(Lab.setting("VIEWER_TOKEN")));
        assertThat(apply("restart", WEB, line -> {}).failure()).contains("action/apps/Deployment/restart");

        try (var relay = new FaultyRelay()) {
            connection = ManifestRun.connection(relay.url(), ManifestRun.token());
            relay.dropAnswerTo(post);
            RunResult restart = apply(
                    "restart", WEB, RunResult.once("not been updated by its controller", () -> app.rollOut("web")));
            assertThat(result(restart)).isEqualTo("is Healthy after restart");
            assertThat(deployment().at("/status/observedGeneration").asInt()).isEqualTo(2);
            assertThat(relay.requests()).containsOnlyOnce(post);

            // The event of the restart above must not be taken for this one's.
            relay.answer(post, 503);
            RunResult unknown = apply("restart", WEB, line -> {});
            assertThat(unknown.failure()).contains("may have run, so it was not sent again");
            assertThat(unknown.report().changes().get(0).status()).isEqualTo(Change.Status.UNKNOWN);
            assertThat(deployment().at("/metadata/generation").asInt()).isEqualTo(2);
        }

        connection = direct;
        var scale = new ActionRequest(app.name(), "scale", List.of(WEB), Map.of("replicas", "3"));
        RunResult stalled =
                run(scale, options(RunAction.APPLY, null), RunResult.once("by its controller", () -> app.stall("web")));
        assertThat(stalled.failure()).contains("is Degraded after scale", "exceeded its progress deadline");
        assertThat(deployment().at("/spec/replicas").asInt()).isEqualTo(3);
    }

    @Test
    void resumesAbortsAndPromotesARollout() {
        var rollout = new Rollout(app.name(), "canary");
        app.commit("canary.yaml", rollout.manifest());
        sync();
        rollout.pause(Rollout.FIRST_PAUSE);
        awaitHealth("Suspended");
        assertThat(plan("promote", CANARY).failure()).contains("Use resume", "promote-full");
        String approved = plan("resume", CANARY).succeeded().digest();

        RunResult resume = run(
                request("resume", CANARY),
                options(RunAction.APPLY, approved),
                controller(() -> rollout.pause(Rollout.TIMED_PAUSE))
                        .andThen(RunResult.once(
                                "after resume: CanaryPauseStep", () -> rollout.pause(Rollout.LAST_PAUSE))));
        assertThat(result(resume)).contains("stays paused until it is resumed");
        assertThat(rollout.read().at("/status/currentStepIndex").asInt()).isEqualTo(Rollout.LAST_PAUSE);
        assertThat(run(request("resume", CANARY), options(RunAction.APPLY, approved), line -> {})
                        .failure())
                .contains("no longer the one that was approved");

        RunResult abort = apply("abort", CANARY, controller(() -> {
            assertThat(rollout.read().at("/status/abort").asBoolean()).isTrue();
            rollout.abort();
        }));
        assertThat(result(abort)).startsWith("is Degraded after abort: RolloutAborted");
        assertThat(apply("abort", CANARY, line -> {}).succeeded().changed()).isFalse();

        assertThat(result(apply("retry", CANARY, controller(() -> rollout.pause(Rollout.FIRST_PAUSE)))))
                .contains("stays paused");
        assertThat(apply("abort", CANARY, controller(() -> rollout.progress(0))).failure())
                .contains("someone has retried it");
        rollout.pause(Rollout.FIRST_PAUSE);

        RunResult promote = apply("promote-full", CANARY, controller(() -> {
            assertThat(rollout.read().at("/status/promoteFull").asBoolean()).isTrue();
            rollout.complete();
        }));
        assertThat(result(promote)).isEqualTo("is Healthy after promote-full");
        assertThat(apply("promote-full", CANARY, line -> {}).succeeded().changed())
                .isFalse();

        assertThat(plan("resume", CANARY).failure()).contains("does not offer the action resume");
        assertThat(apply("abort", CANARY, line -> {}).failure()).contains("does not offer the action abort");
        assertThat(rollout.read().at("/status/abort").asBoolean()).isFalse();
    }

    @Test
    void waitsForTheJobThatItCreatesWithTheLeastPermissions() {
        app.commit("nightly.yaml", """
                {apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly}, spec: {schedule: '0 0 30 2 *', jobTemplate:
                 {spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: example}]}}}}}}""");
        String project = Lab.unique("actions");
        String role = "roles: [{name: ci, policies: ['p, proj:%1$s:ci, applications, get, %1$s/*, allow',"
                + " 'p, proj:%1$s:ci, applications, action/batch/CronJob/*, %1$s/*, allow']}], ";
        ManifestRun.given(
                        Manifests.project(project, role.formatted(project) + Manifests.OPEN_PROJECT),
                        app.manifest("", "main", "project: " + project))
                .with(DeployOption.SYNC)
                .apply()
                .succeeded();
        ManifestRun.asAdmin("GET", "applications/" + app.name() + "?refresh=normal", null);
        connection = ManifestRun.connection(new ArgoCdLogin.TokenLogin(
                Json.text(ManifestRun.asAdmin("POST", "projects/" + project + "/roles/ci/token", "{}"), "/token")));

        RunResult run = apply("create-job", "batch:CronJob:nightly", RunResult.once("which is Progressing", () -> {
            JsonNode job = Cluster.get("jobs", app.name(), "").at("/items/0/metadata");
            Cluster.create("events", app.name(), """
                    {apiVersion: v1, kind: Event, metadata: {name: quota}, type: Warning, reason: FailedCreate, message: exceeded quota,
                     involvedObject: {kind: Job, namespace: %s, name: %s, uid: %s}}
                    """.formatted(app.name(), job.path("name"), job.path("uid")));
            app.failJob(Json.text(job, "/name"), "the backup failed");
        }));

        assertThat(run.failure()).contains("has created Job", "Degraded: the backup failed");
        assertThat(run.everything()).contains("exceeded quota");
        // Argo CD 3.1 has no such action.
        if (ManifestRun.atLeast(3, 2)) {
            assertThat(result(apply("suspend", "batch:CronJob:nightly", line -> {})))
                    .contains("no Job to wait for");
            assertThat(apply("suspend", "batch:CronJob:nightly", line -> {})
                            .succeeded()
                            .changed())
                    .isFalse();
        }

        connection = Installations.core(Installations.administrator(), null);
        assertThat(plan("resume", "batch:CronJob:nightly").failure()).contains("core mode does not use");
    }

    /** Acts as a controller, once the wait has shown that it does not accept the status from before the action. */
    private static Consumer<String> controller(Runnable reaction) {
        return RunResult.once("has not been updated by its controller", reaction);
    }

    private void sync() {
        ManifestRun.given(app.manifest()).with(DeployOption.SYNC).apply().succeeded();
    }

    private void awaitHealth(String health) {
        Lab.await(
                "the application did not become " + health,
                () -> Json.text(Cluster.application(app.name()), "/status/health/status")
                        .equals(health));
    }

    private JsonNode deployment() {
        return Cluster.get("deployments", app.name(), "web");
    }

    private static String result(RunResult run) {
        return run.succeeded().waits().get(0).summary();
    }

    private RunResult plan(String action, String resource) {
        return run(request(action, resource), options(RunAction.PLAN, null), line -> {});
    }

    private RunResult apply(String action, String resource, Consumer<String> watcher) {
        return run(request(action, resource), options(RunAction.APPLY, null), watcher);
    }

    private ActionRequest request(String action, String resource) {
        return new ActionRequest(app.name(), action, List.of(resource), Map.of());
    }

    private static RunOptions options(RunAction action, @Nullable String expectPlan) {
        return new RunOptions(action, Duration.ofMinutes(2), expectPlan, null);
    }

    private RunResult run(ActionRequest request, RunOptions options, Consumer<String> watcher) {
        return RunResult.of(new ActionOperation(connection, request, true), options, watcher);
    }
}
