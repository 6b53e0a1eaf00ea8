package io.jenkins.plugins.gitopsapply.argocd.preview;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.Chart;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.report.Outcome;
import io.jenkins.plugins.gitopsapply.report.Report;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PreviewTest {
    private static final String SECRET =
            "{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {word: %s}}";

    private final Workload workload = new Workload();

    private static Change change(RunResult result) {
        return result.succeeded().changes().get(0);
    }

    private static List<String> fields(Change application) {
        return application.resources().stream()
                .flatMap(resource -> resource.action() == Change.Action.UPDATE
                        ? resource.fields().stream()
                                .map(field -> resource.name() + field.path() + " "
                                        + field.after().asText())
                        : Stream.of(resource.name() + " " + resource.action().word()))
                .toList();
    }

    private List<String> copies() {
        return Cluster.get("applications", "argocd", "").path("items").findValuesAsText("name").stream()
                .filter(name -> name.startsWith(workload.name() + "-preview-"))
                .toList();
    }

    @Test
    void showsWhatANewCommitOrRevisionWouldDoToTheResources() {
        workload.commit("old.yaml", Manifests.configMap("old", "x"));
        workload.commit("web.yaml", Manifests.deployment("web"));
        String first = workload.commit("login.yaml", SECRET.formatted("planted-one"));
        Function<String, ManifestRun> at = revision ->
                ManifestRun.given(workload.manifest("", revision, "")).with(DeployOption.SYNC);
        at.apply("main").apply().succeeded();
        assertThat(change(at.apply("main").with(DeployOption.PREVIEW).plan()).preview())
                .isEmpty();
        workload.repository()
                .commit(Map.of(
                        "app/old.yaml", "",
                        "app/new.yaml", Manifests.configMap("new", "x"),
                        "app/hook.yaml", Manifests.hook("migrate", "PreSync"),
                        "app/login.yaml", SECRET.formatted("planted-two"),
                        "app/web.yaml", Manifests.deployment("web").replace("example", "example:2")));
        String second = workload.set("2");
        List<String> expected = List.of(
                "new create",
                "old delete",
                "settings/data/value 2",
                "web/spec/template/spec/containers/0/image example:2");

        RunResult branch = at.apply("main").with(DeployOption.PREVIEW).plan();

        assertThat(fields(change(branch)))
                .containsAll(expected)
                .contains("login/data/word (masked, changed)")
                .hasSize(5);
        assertThat(branch.succeeded().digest())
                .isEqualTo(at.apply("main").plan().succeeded().digest());
        assertThat(branch.console())
                .contains("    ~ update Deployment \"" + workload.name() + "/web\"", "+      - image: example:2");

        at.apply(first).apply().succeeded();
        RunResult revision = at.apply(second).with(DeployOption.PREVIEW).plan();

        assertThat(fields(change(revision))).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(change(revision).notes()).anyMatch(note -> note.contains("a changed value in one does not show"));
        assertThat(branch.everything() + revision.everything()).doesNotContain("planted-", "cGxhbnRlZC");
        assertThat(workload.liveValue()).isEqualTo("1");
    }

    @Test
    void saysWhatItCannotRenderAndRendersThatByCopy() {
        ManifestRun create = ManifestRun.given(Chart.in(workload).manifest()).with(DeployOption.PREVIEW);
        Change unrendered = change(create.plan());
        assertThat(unrendered.preview()).isNull();
        assertThat(unrendered.notes())
                .anyMatch(note -> note.matches("No preview: .*does not exist yet.*`previewByCopy`.*"));
        assertThat(fields(change(create.with(DeployOption.PREVIEW_BY_COPY).plan())))
                .containsExactly("settings create");
        ManifestRun.given(workload.manifest()).deploying().apply().succeeded();

        ManifestRun values = Chart.set(workload, "value", "2", "dbPassword", "a-planted-secret")
                .with(DeployOption.PREVIEW);
        assertThat(change(values.plan()).notes()).anyMatch(note -> note.startsWith("No preview: "));
        RunResult copied = values.with(DeployOption.PREVIEW_BY_COPY).plan();

        assertThat(fields(change(copied)))
                .containsExactly("settings/data/other (masked, changed)", "settings/data/value 2");
        assertThat(copied.everything()).doesNotContain("a-planted-secret");
        assertThat(workload.liveValue()).isEqualTo("1");
        assertThat(copies()).isEmpty();
    }

    @Test
    void aCopyNeitherSyncsNorRunsDeleteHooks() {
        workload.commit("hook.yaml", Manifests.hook("wipe", "PostDelete"));
        String manifest = workload.manifest(
                "finalizers: [resources-finalizer.argocd.argoproj.io]", "main", "syncPolicy: {automated: {}}");

        assertThat(fields(change(ManifestRun.given(manifest)
                        .with(DeployOption.PREVIEW_BY_COPY)
                        .plan())))
                .containsExactly("settings create");

        Lab.await("the copy stayed", () -> copies().isEmpty());
        assertThat(Cluster.get("jobs", workload.name(), "wipe").isMissingNode()).isTrue();
        assertThat(workload.liveValue()).isEmpty();
    }

    @Test
    void removesItsCopyAfterAFailureOrAnAbortAndThoseThatAKilledRunLeft() {
        String expired = "labels: {gitops-apply.jenkins.io/preview-until: '1'}";
        Cluster.create(
                "applications",
                "argocd",
                workload.manifest(expired, "main", "project: default")
                        .replaceFirst(workload.name(), "$0-preview-left"));
        ManifestRun broken =
                ManifestRun.given(workload.manifest("", "no-such-branch", "")).with(DeployOption.PREVIEW_BY_COPY);

        assertThat(change(broken.plan()).notes()).anyMatch(note -> note.matches("No preview: .*no-such-branch.*"));
        Lab.await("a copy stayed", () -> copies().isEmpty());

        Report aborted = broken.when("for the preview", Thread.currentThread()::interrupt)
                .plan()
                .report();
        assertThat(Thread.interrupted()).isTrue();
        assertThat(aborted.outcome()).isEqualTo(Outcome.ABORTED);
        assertThat(copies()).isEmpty();
    }
}
