package io.jenkins.plugins.gitopsapply.argocd.sync;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.argocd.Installations;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.report.Report;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Argo CD's real source hydrator and commit server. */
class HydratorTest {
    private final Workload workload = new Workload();

    private ManifestRun deploy(String policy) {
        return ManifestRun.given(Manifests.object(
                        "Application",
                        workload.name(),
                        "",
                        Manifests.destination(workload.name())
                                + ", sourceHydrator: {drySource: {repoURL: '%s', path: app, targetRevision: main}, syncSource: {targetBranch: live, path: out}}, "
                                        .formatted(workload.repository().url())
                                + policy))
                .unvalidated()
                .deploying();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "syncPolicy: {automated: {}}"})
    void deploysTheCommitThatIsHydratedFromTheLatestDryOne(String policy) {
        deploy(policy).apply().succeeded();
        workload.set("2");

        Report report = deploy(policy).apply().succeeded();

        assertThat(workload.liveValue()).isEqualTo("2");
        assertThat(report.changes().get(0).revision())
                .isEqualTo(workload.repository().git("rev-parse", "live"));
        assertThat(deploy(policy).plan().succeeded().changed()).isFalse();
    }

    @Test
    void requestsTheHydrationItselfInCoreMode() {
        ManifestRun deploy = deploy("").through(Installations.core(Installations.administrator(), null));
        deploy.apply().succeeded();
        workload.set("2");

        deploy.apply().succeeded();

        assertThat(workload.liveValue()).isEqualTo("2");
    }

    @Test
    void takesTheRepositoryOfASyncSourceThatHasItsOwn() {
        JsonNode spec = Cluster.tree(
                "{sourceHydrator: {drySource: {repoURL: dry}, syncSource: {repoURL: own, targetBranch: live, path: out}}}");

        assertThat(ApplicationState.sources(spec))
                .containsExactly(Cluster.tree("{repoURL: own, targetRevision: live, path: out}"));
    }

    @Test
    void failsWhenTheDryCommitCannotBeHydrated() {
        deploy("").apply().succeeded();
        workload.commit("broken.yaml", "{apiVersion: v1, kind: ConfigMap, metadata: {");

        assertThat(deploy("").apply().failure()).contains("cannot be hydrated", "broken.yaml");
    }
}
