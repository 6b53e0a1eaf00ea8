package io.jenkins.plugins.gitopsapply.argocd.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.report.Report;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A relay changes the version that the real server reports. */
class UnsupportedVersionTest {
    @AutoClose
    private final FaultyRelay relay = new FaultyRelay();

    private final Workload workload = new Workload();

    UnsupportedVersionTest() throws IOException {}

    @AfterEach
    void delete() {
        Cluster.delete("applications", "argocd", workload.name());
    }

    private ManifestRun on(String version, String manifest) {
        relay.editAnswerTo(
                "GET /api/version", answer -> Json.write(((ObjectNode) Json.parse(answer)).put("Version", version)));
        return ManifestRun.given(manifest).through(ManifestRun.connection(relay.url(), ManifestRun.token()));
    }

    @ParameterizedTest
    @CsvSource({"v2.12.3+6b9cd82, 1", "v3.0.20, 1", "v3.1.0-rc1, 0", "v3.10.0, 0", "v10.0.0, 0"})
    void onlyAnOlderServerGetsAWarning(String version, int warnings) {
        assertThat(on(version, workload.manifest()).plan().succeeded().warnings())
                .hasSize(warnings)
                .allMatch(warning -> warning.contains("is not supported") && warning.contains("3.1 or later"));
    }

    @Test
    void anApprovedSyncOfSeveralSourcesIsRefusedBeforeAnyWrite() {
        String source = "{repoURL: '" + workload.repository().url() + "', targetRevision: main, ";
        String manifest = Manifests.object(
                "Application",
                workload.name(),
                "",
                Manifests.destination(workload.name()) + ", sources: [" + source + "path: app}, " + source
                        + "ref: values}]");
        Report plan = on("v2.12.3", manifest).deploying().plan().succeeded();

        assertThat(on("v2.12.3", manifest).deploying().expecting(plan).apply().failure())
                .contains("has several sources, and with `expectPlan`, Argo CD v2.12.3 would");
        assertThat(Cluster.application(workload.name()).isMissingNode()).isTrue();

        on("v3.1.0", manifest).deploying().expecting(plan).apply().succeeded();
        assertThat(workload.liveValue()).isEqualTo("1");
    }
}
