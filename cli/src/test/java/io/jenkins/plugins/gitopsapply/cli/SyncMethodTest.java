package io.jenkins.plugins.gitopsapply.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SyncMethodTest {
    private final Workload workload = new Workload();

    @TempDir
    Path folder;

    private Program run(String command) {
        return new Terminal(folder)
                .connected()
                .run(command.replace("APP", workload.name()).split(" ", -1));
    }

    private String digest(String command) {
        return Json.text(Json.parse(run(command + " -o json").succeeded()), "/digest");
    }

    private JsonNode lastOperation() {
        return Cluster.application(workload.name()).at("/status/operationState");
    }

    private void setImmutable(String value) {
        workload.commit(
                "settings.yaml", Manifests.configMap("settings", value).replace(" data:", " immutable: true, data:"));
    }

    @Test
    void forceReplacesWhatCannotBePatchedAndOnlyUnderItsOwnDigest() throws IOException {
        Files.writeString(folder.resolve("app.yaml"), workload.manifest());
        setImmutable("1");
        run("apply -f app.yaml --sync").succeeded();
        setImmutable("2");

        assertThat(run("sync APP --retry-limit 1 --retry-backoff 1s").errors())
                .contains("immutable", "sync with force");
        assertThat(lastOperation().path("retryCount").asInt()).isEqualTo(1);

        assertThat(run("plan -f app.yaml --sync --sync-force").succeeded()).contains("Note: Force:");
        assertThat(digest("plan -f app.yaml --sync --sync-force")).isNotEqualTo(digest("plan -f app.yaml --sync"));
        assertThat(run("sync APP --force --expect-plan " + digest("sync APP --plan"))
                        .errors())
                .contains("no longer the one that was approved");
        assertThat(workload.liveValue()).isEqualTo("1");

        assertThat(run("sync APP --force").succeeded()).contains("Note: Force:");
        assertThat(workload.liveValue()).isEqualTo("2");
        assertThat(run("wait APP --revision " + workload.head()).succeeded())
                .contains("and Healthy")
                .doesNotContain("Plan:");
    }

    @Test
    void replaceDropsOthersFieldsAndApplyOnlyRunsNoHook() {
        ManifestRun.given(workload.manifest()).deploying().apply().succeeded();
        Cluster.patch("configmaps", workload.name(), "settings", "data: {other: x}");
        workload.commit("hook.yaml", Manifests.hook("migrate", "PreSync"));
        workload.set("2");

        assertThat(run("sync APP --replace --apply-only").succeeded()).contains("Note: Replace:", "Note: Apply only:");

        assertThat(Cluster.get("configmaps", workload.name(), "settings").path("data"))
                .isEqualTo(Cluster.tree("{value: '2'}"));
        assertThat(Cluster.get("jobs", workload.name(), "migrate").isMissingNode())
                .isTrue();
    }
}
