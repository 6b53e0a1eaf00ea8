package io.jenkins.plugins.gitopsapply.argocd.selection;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Chart;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.SelectionRun;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.merge.SourceOverrides;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.report.Outcome;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RollbackTest {
    private static final String AUTOMATED = "syncPolicy: {automated: {prune: true}}";

    private final Workload workload = new Workload();

    private SelectionRun it() {
        return SelectionRun.named(workload.name());
    }

    private ManifestRun deploy(String spec) {
        return ManifestRun.given(workload.manifest("", "main", spec)).deploying();
    }

    private JsonNode source() {
        return Cluster.application(workload.name()).at("/spec/source");
    }

    @Test
    void restoresTheEarlierSourceAndCommitSoThatAutoSyncKeepsThem() {
        String first = Chart.in(workload).head();
        workload.repository().git("tag", "v1");
        ManifestRun.given(workload.manifest("", "v1", AUTOMATED))
                .deploying()
                .apply()
                .succeeded();
        assertThat(it().rollBack().failure()).contains("has no earlier release in its history");
        workload.commit("values.yaml", "{value: '2', ready: true}");
        Chart.merge(workload, new SourceOverrides(List.of(), Map.of("other", "${HUSH}"), "main", null))
                .variables(Map.of(), Map.of("HUSH", "a-planted-secret"))
                .deploying()
                .apply()
                .succeeded();
        assertThat(workload.liveValue()).isEqualTo("2");

        RunResult plan = it().planning().rollBack();
        assertThat(plan.everything())
                .contains("It goes back to " + first.substring(0, 7))
                .doesNotContain("a-planted-secret");
        it().expecting(plan.succeeded()).rollBack().succeeded();

        assertThat(workload.liveValue()).isEqualTo("1");
        assertThat(Json.text(source(), "/targetRevision")).isEqualTo(first);
        assertThat(source().has("helm")).isFalse();
        assertThat(it().sync().succeeded().changed()).isFalse();
        assertThat(it().rollBack(null, first.substring(0, 8)).succeeded().changed())
                .isFalse();
        assertThat(it().rollBack(99L, null).failure()).contains("has no entry 99", "(history entry 0)");
    }

    @Test
    void masksASecretVariableThatOnlyTheHistoryStillHolds() {
        ManifestRun whole = ManifestRun.given(Chart.in(workload).manifest())
                .with(DeployOption.SYNC)
                .with(ApplyOptions.Switch.ADOPT);
        whole.apply().succeeded();
        Chart.set(workload, "other", "${HUSH}")
                .variables(Map.of(), Map.of("HUSH", "a-planted-secret"))
                .with(DeployOption.SYNC)
                .apply()
                .succeeded();
        whole.settle();

        RunResult plan = it().with(DeployOption.PREVIEW_BY_COPY).planning().rollBack();

        assertThat(plan.succeeded().changes().get(0).resources()).hasSize(1);
        assertThat(plan.everything()).contains("name: other").doesNotContain("a-planted-secret");
    }

    @Test
    void restoresEachOfSeveralSources() {
        var second = new Workload();
        second.commit("settings.yaml", Manifests.configMap("second", "1"));
        List<String> commits = List.of(workload.head(), second.head());
        String sources = Stream.of(workload, second)
                .map(each -> "{repoURL: '" + each.repository().url() + "', path: app, targetRevision: main}")
                .collect(joining(", "));
        ManifestRun deploy = ManifestRun.given(Manifests.object(
                        "Application",
                        workload.name(),
                        "",
                        Manifests.destination(workload.name()) + ", sources: [" + sources + "]"))
                .deploying();
        deploy.apply().succeeded();
        workload.set("2");
        it().expecting(it().planning().sync().succeeded()).sync().succeeded();

        it().rollBack(0L, null).succeeded();

        assertThat(workload.liveValue()).isEqualTo("1");
        assertThat(Cluster.application(workload.name()).at("/spec/sources").findValuesAsText("targetRevision"))
                .isEqualTo(commits);
    }

    @Test
    void goesBackToTheLastGoodReleaseAfterASyncThatFailed() {
        deploy("").apply().succeeded();
        String good = workload.set("2");
        deploy("").apply().succeeded();
        workload.commit("bad.yaml", Manifests.configMap("Not_Valid", "x"));
        deploy("").apply().failure();

        it().rollBack().succeeded();

        assertThat(Json.text(source(), "/targetRevision")).isEqualTo(good);
    }

    @Test
    void rollsBackAFailedAutoSyncAndStillFails() {
        String good = workload.head();
        deploy(AUTOMATED).apply().succeeded();
        workload.set("2");
        workload.commit("hook.yaml", Manifests.hook("smoke", "PostSync"));

        String failure = deploy(AUTOMATED)
                .with(DeployOption.ROLLBACK_ON_FAILURE)
                .when("waiting for completion of hook", () -> workload.failJob("smoke", "exit 1"))
                .apply()
                .failure();

        assertThat(failure)
                .startsWith("Application \"" + workload.name() + "\" failed to sync")
                .contains("It was rolled back to " + good.substring(0, 7) + ", and is Synced");
        assertThat(workload.liveValue()).isEqualTo("1");
        assertThat(Json.text(source(), "/targetRevision")).isEqualTo(good);
    }

    @Test
    void givesUpInTimeToRollBackWithinTheTimeoutEvenAfterAnotherHasFailed() {
        deploy("").apply().succeeded();
        workload.set("2");
        workload.commit("hook.yaml", Manifests.hook("smoke", "PostSync"));
        var fresh = new Workload();
        fresh.commit("bad.yaml", Manifests.configMap("Not_Valid", "x"));

        RunResult result = ManifestRun.given(workload.manifest(), fresh.manifest())
                .deploying()
                .with(DeployOption.ROLLBACK_ON_FAILURE)
                .within(30)
                .apply();

        assertThat(result.failure()).contains("was not ready after 20s: it is syncing", "Not_Valid");
        assertThat(result.console()).contains("it cannot be rolled back", "will be rolled back to");
        assertThat(Json.text(source(), "/targetRevision")).isNotEqualTo("main");
        Lab.await("the rollback did not go through", () -> it().sync().report().outcome() == Outcome.SUCCEEDED);
        assertThat(workload.liveValue()).isEqualTo("1");
    }

    @Test
    void leavesAloneWhatSomeoneElseChangedMeanwhile() {
        deploy("").apply().succeeded();
        workload.commit("web.yaml", Manifests.deployment("web"));
        Runnable change = () -> Cluster.patch(
                "applications", "argocd", workload.name(), "spec: {source: {directory: {exclude: web.yaml}}}");

        String failure = deploy("")
                .with(DeployOption.ROLLBACK_ON_FAILURE)
                .when("but Progressing", change)
                .apply()
                .failure();

        assertThat(failure).contains("was superseded", "It was not rolled back");
        assertThat(Json.text(source(), "/directory/exclude")).isEqualTo("web.yaml");
    }
}
