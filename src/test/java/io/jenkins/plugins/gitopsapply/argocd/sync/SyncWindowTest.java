package io.jenkins.plugins.gitopsapply.argocd.sync;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.Samples;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.SelectionRun;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Supplier;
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
        ManifestRun.given(project(DENY)).apply().succeeded();
        Lab.await(
                "the window was not seen",
                () -> ManifestRun.asAdmin("GET", "applications/" + workload.name() + "/syncwindows", null)
                        .has("activeWindows"));
    }

    @ParameterizedTest
    @CsvSource({"SYNC, ''", "WAIT, 'syncPolicy: {automated: {}}'"})
    void aSyncThatAWindowForbidsIsRefusedBeforeTheWrite(DeployOption mode, String spec) {
        ManifestRun.given(project(""), application("main", spec))
                .deploying()
                .apply()
                .succeeded();
        close();
        ManifestRun change =
                ManifestRun.given(application(workload.set("2"), spec)).with(mode);

        assertThat(change.plan().succeeded().changes().get(0).notes())
                .anyMatch(note -> note.startsWith("The deny window"));
        assertThat(change.apply().failure()).contains("blocked by sync window", "The deny window \"* * * * *\"");
        assertThat(Json.text(Cluster.application(workload.name()), "/spec/source/targetRevision"))
                .isEqualTo("main");
    }

    @Test
    void aNewApplicationIsNotCreatedInAWindowThatTheSameRunDeclares() {
        assertThat(ManifestRun.given(project(DENY), application("main", ""))
                        .deploying()
                        .apply()
                        .failure())
                .contains("The deny window");
        assertThat(Cluster.application(workload.name()).isMissingNode()).isTrue();
    }

    /** The hours keep away from the present one, so that the clock cannot cross a window's edge during the test. */
    @Test
    void worksOutTheSameWindowsAsArgoCd() {
        ManifestRun.given(project(""), application("main", "")).apply().succeeded();
        JsonNode application = Cluster.application(workload.name());
        var id = new ApplicationId(new Subject("Application", workload.name(), null), "argocd", workload.name());
        int hour = (ZonedDateTime.now(ZoneOffset.UTC).getHour() + 21) % 24;
        var windows = new LinkedHashSet<String>();
        Samples.forEach(
                60,
                random -> windows.add(
                        "{kind: deny, schedule: '%s %d %s * %s', duration: %dh%ds, timeZone: %s, andOperator: %s, applications: [%s], namespaces: [%s], clusters: [%s]}"
                                .formatted(
                                        random.pick("0", "5-10", "0/7"),
                                        hour,
                                        random.pick("*", "*", "*/2", "1-15", "29"),
                                        random.pick("*", "*", "mon-wed", "0,4/2"),
                                        random.pick(List.of(1, 8, 32)),
                                        windows.size(),
                                        random.pick("UTC", "Asia/Tokyo", "America/Lima"),
                                        random.oneIn(2),
                                        random.pick("'*'", "'app-*'", "other"),
                                        random.pick("", "'{app,x}-?*'", "other"),
                                        random.pick("", "'https://*.svc'", "in-cluster"))));
        Cluster.patch(
                "appprojects", "argocd", workload.name(), "spec: {syncWindows: [" + String.join(", ", windows) + "]}");
        Supplier<JsonNode> theirs =
                () -> ManifestRun.asAdmin("GET", "applications/" + workload.name() + "/syncwindows", null);
        Lab.await("the windows were not seen", () -> theirs.get().has("assignedWindows"));

        SyncWindows ours = SyncWindows.among(
                Json.items(Cluster.project(workload.name()).at("/spec/syncWindows"))
                        .toList(),
                id,
                application,
                Instant.now());

        assertThat(ours.active()).isNotEmpty().hasSizeLessThan(ours.assigned().size());
        assertThat(Json.tree(ours.assigned()).findValuesAsText("duration"))
                .isEqualTo(theirs.get().path("assignedWindows").findValuesAsText("duration"));
        assertThat(Json.tree(ours.active()).findValuesAsText("duration"))
                .isEqualTo(theirs.get().path("activeWindows").findValuesAsText("duration"));
    }

    @Test
    void aRefusalGivesTheWindowsDescriptionAndItsEnd() {
        ZonedDateTime start = ZonedDateTime.now(ZoneId.of("Asia/Tokyo")).minusHours(2);
        String window =
                "{kind: deny, schedule: '0 %d * * *', duration: 6h, timeZone: Asia/Tokyo, description: Sales week, applications: ['*']}";
        ManifestRun.given(project(window.formatted(start.getHour())), application("main", ""))
                .apply()
                .succeeded();

        assertThat(SelectionRun.named(workload.name()).sync().failure())
                .contains("is active until %1$tF %1$tH:00 UTC: \"Sales week\"."
                        .formatted(start.plusHours(6).withZoneSameInstant(ZoneOffset.UTC)));
    }

    @Test
    void aRunThatRemovesTheWindowMaySync() {
        ManifestRun.given(project(DENY), application("main", "")).apply().succeeded();

        assertThat(ManifestRun.given(project(""), application("main", ""))
                        .deploying()
                        .plan()
                        .console())
                .doesNotContain("deny window");
    }

    @Test
    void aRollbackIsRefusedBeforeItPinsTheRevision() {
        ManifestRun deploy =
                ManifestRun.given(project(""), application("main", "")).deploying();
        deploy.apply().succeeded();
        workload.set("2");
        deploy.apply().succeeded();
        close();

        assertThat(SelectionRun.named(workload.name()).rollBack().failure()).contains("The deny window");
        assertThat(Json.text(Cluster.application(workload.name()), "/spec/source/targetRevision"))
                .isEqualTo("main");
    }

    @Test
    void aWaitForAnAutoSyncThatAWindowHoldsBackFailsAtOnce() {
        ManifestRun wait = ManifestRun.given(application("main", "syncPolicy: {automated: {}}"))
                .with(DeployOption.WAIT);
        ManifestRun.given(project("")).apply().succeeded();
        wait.apply().succeeded();
        close();
        wait.apply().succeeded();
        workload.set("2");

        assertThat(wait.apply().failure()).startsWith("Application").contains("The deny window");
    }
}
