package io.jenkins.plugins.gitopsapply.argocd;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.kind.Settings;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SyncWindowTest {
    private static final String DENY = "{kind: deny, schedule: '* * * * *', duration: 1h, applications: ['*']}";

    private final Workload workload = new Workload();

    private String project(String windows) {
        return Manifests.project(workload.name(), Manifests.OPEN_PROJECT + ", syncWindows: [" + windows + "]");
    }

    private String application(String revision, String spec) {
        return workload.manifest("", revision, "project: " + workload.name() + ", " + spec);
    }

    private void close() {
        Argo.given(project(DENY)).apply().succeeded();
        Lab.await(
                "the window was not seen",
                () -> Argo.asAdmin("GET", "applications/" + workload.name() + "/syncwindows", null)
                        .has("activeWindows"));
    }

    @ParameterizedTest
    @CsvSource({"SYNC, ''", "WAIT, 'syncPolicy: {automated: {}}'"})
    void aSyncThatAWindowForbidsIsRefusedBeforeTheWrite(Settings.Switch mode, String spec) {
        Argo.given(project(""), application("main", spec)).deploying().apply().succeeded();
        close();
        Argo change = Argo.given(application(workload.set("2"), spec)).with(mode);

        assertThat(change.plan().succeeded().changes().get(0).notes())
                .anyMatch(note -> note.startsWith("The deny window"));
        assertThat(change.apply().failure()).contains("blocked by sync window", "The deny window \"* * * * *\"");
        assertThat(Json.text(Cluster.application(workload.name()), "/spec/source/targetRevision"))
                .isEqualTo("main");
    }

    @Test
    void aNewApplicationIsNotCreatedInAWindowThatTheSameRunDeclares() {
        assertThat(Argo.given(project(DENY), application("main", ""))
                        .deploying()
                        .apply()
                        .failure())
                .contains("The deny window");
        assertThat(Cluster.application(workload.name()).isMissingNode()).isTrue();
    }

    @Test
    void aRunThatRemovesTheWindowMaySync() {
        Argo.given(project(DENY), application("main", "")).apply().succeeded();

        assertThat(Argo.given(project(""), application("main", ""))
                        .deploying()
                        .plan()
                        .console())
                .doesNotContain("deny window");
    }

    @Test
    void aRollbackIsRefusedBeforeItPinsTheRevision() {
        Argo deploy = Argo.given(project(""), application("main", "")).deploying();
        deploy.apply().succeeded();
        workload.set("2");
        deploy.apply().succeeded();
        close();

        assertThat(Selected.named(workload.name()).rollBack().failure()).contains("The deny window");
        assertThat(Json.text(Cluster.application(workload.name()), "/spec/source/targetRevision"))
                .isEqualTo("main");
    }

    @Test
    void aWaitForAnAutoSyncThatAWindowHoldsBackFailsAtOnce() {
        Argo wait =
                Argo.given(application("main", "syncPolicy: {automated: {}}")).with(Settings.Switch.WAIT);
        Argo.given(project("")).apply().succeeded();
        wait.apply().succeeded();
        close();
        wait.apply().succeeded();
        workload.set("2");

        assertThat(wait.apply().failure()).startsWith("Application").contains("The deny window");
    }
}
