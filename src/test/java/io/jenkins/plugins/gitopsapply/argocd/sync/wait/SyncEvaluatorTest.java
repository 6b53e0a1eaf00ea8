package io.jenkins.plugins.gitopsapply.argocd.sync.wait;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.Chart;
import io.jenkins.plugins.gitopsapply.argocd.Installations;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.SelectionRun;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.merge.SourceOverrides;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.plan.Change;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A run is green exactly when its change is live and healthy, and its report says how far it came. */
class SyncEvaluatorTest {
    private final Workload workload = new Workload();

    private ManifestRun deploy() {
        return ManifestRun.given(workload.manifest()).deploying();
    }

    private ManifestRun withValues(String key, String values) {
        String source = "{repoURL: '%s', path: app, targetRevision: main, helm: {valuesObject: %s}}"
                .formatted(workload.repository().url(), values);
        return ManifestRun.given(Manifests.object(
                        "Application",
                        workload.name(),
                        "",
                        Manifests.destination(workload.name()) + ", " + key + ": "
                                + (key.equals("sources") ? "[" + source + "]" : source)))
                .deploying();
    }

    @ParameterizedTest
    @ValueSource(strings = {"source", "sources"})
    void recognisesValuesOfWhichTheStatusIsALossyCopy(String key) {
        Chart.in(workload);

        withValues(key, "{limit: null, deep: {a: null}, list: [null, {b: null}], id: 9007199254740993}")
                .settle();

        assertThat(SelectionRun.named(workload.name())
                        .planning()
                        .sync()
                        .succeeded()
                        .changed())
                .isFalse();
    }

    @Test
    void aRollbackKeepsTheNullsThatTheHistoryLacks() {
        Chart.in(workload);
        withValues("source", "{limit: null, value: a}").apply().succeeded();
        withValues("source", "{limit: null, value: b}").apply().succeeded();

        SelectionRun.named(workload.name()).rollBack().succeeded();

        assertThat(Cluster.application(workload.name()).at("/spec/source/helm/valuesObject"))
                .isEqualTo(Cluster.tree("{limit: null, value: a}"));
    }

    private ManifestRun setImage(String image, boolean core) {
        return Chart.merge(workload, new SourceOverrides(List.of(image), Map.of(), null, null))
                .with(DeployOption.SYNC)
                .through(
                        core
                                ? Installations.core(Installations.administrator(), null)
                                : ManifestRun.connection(ManifestRun.token()));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void failsOnAnImageThatNothingUsesAndAgainOnARerun(boolean core) {
        workload.commit("web.yaml", Manifests.deployment("web"));
        workload.commit("kustomization.yaml", "resources: [settings.yaml, web.yaml]");
        ManifestRun.given(workload.manifest()).apply().succeeded();

        assertThat(setImage("exmaple:2", core).apply().failure())
                .contains("does not use the image exmaple:2", "It uses example\n");
        assertThat(setImage("exmaple:2", core).apply().failure()).contains("does not use the image exmaple:2");
        setImage("example=registry.example.com/web:2", core).apply().succeeded();
    }

    @Test
    void failsAtOnceWhenADeploymentExceedsItsProgressDeadline() {
        workload.commit("web.yaml", Manifests.deployment("web"));

        String failure = deploy().when("but Progressing", () -> workload.stall("web"))
                .apply()
                .failure();

        assertThat(failure)
                .startsWith("Application")
                .contains("exceeded its progress deadline")
                .doesNotContain("Raise `timeout`");
    }

    @Test
    void aSyncThatReachedTheClusterIsDoneThoughItsWaitIsCutShort() {
        workload.commit("web.yaml", Manifests.deployment("web"));
        ManifestRun.given(workload.manifest()).apply().succeeded();

        RunResult result = deploy().when("but Progressing", Thread.currentThread()::interrupt)
                .apply();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(result.report().changes()).extracting(Change::status).containsExactly(Change.Status.DONE);
    }

    @ParameterizedTest
    @CsvSource({"POST /api/v1/applications/%s/sync, true", "POST /api/v1/applications, false"})
    void aWriteWithoutAnAnswerIsUnknown(String request, boolean exists) throws IOException {
        if (exists) {
            ManifestRun.given(workload.manifest()).apply().succeeded();
        }
        var answer = new Semaphore(0);
        Thread run = Thread.currentThread();
        try (var relay = new FaultyRelay()) {
            relay.before(request.formatted(workload.name()), () -> {
                run.interrupt();
                answer.acquireUninterruptibly();
            });

            RunResult result = deploy().through(ManifestRun.connection(relay.url(), ManifestRun.token()))
                    .apply();

            assertThat(Thread.interrupted()).isTrue();
            answer.release();
            assertThat(result.report().changes()).extracting(Change::status).containsExactly(Change.Status.UNKNOWN);
        }
    }

    @Test
    void aPreviewCountsDriftedResources() {
        deploy().apply().succeeded();
        Cluster.patch("configmaps", workload.name(), "settings", "data: {value: edited}");
        ManifestRun preview = ManifestRun.given(workload.manifest()).with(DeployOption.PREVIEW);

        Lab.await("the drift was not seen", () -> preview.plan().succeeded().drifted() > 0);

        assertThat(preview.plan().succeeded().summary()).isEqualTo("1 drifted resource");
    }
}
