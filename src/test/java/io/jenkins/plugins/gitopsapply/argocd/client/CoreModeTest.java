package io.jenkins.plugins.gitopsapply.argocd.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.Installations;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.report.Report;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class CoreModeTest {
    private static final String FINALIZER = "finalizers: [resources-finalizer.argocd.argoproj.io]";

    private static ManifestRun core(String... documents) {
        return ManifestRun.given(documents).through(Installations.core(Installations.administrator(), null));
    }

    @Test
    void deploysUpdatesAndDestroysWithPermissionsOnArgoCdsObjectsAlone() {
        ArgoCdConnection limited = Installations.core(Installations.limitedTo("argocd", """
                [{apiGroups: [argoproj.io], resources: ['*'], verbs: [get, list, create, update, patch, delete]},
                 {apiGroups: [''], resources: [configmaps], resourceNames: [argocd-cm], verbs: [get]}]"""), "argocd");
        var workload = new Workload();
        String project = Manifests.project(workload.name(), Manifests.OPEN_PROJECT);
        ManifestRun first = ManifestRun.given(
                        project, workload.manifest(FINALIZER, "main", "project: " + workload.name()))
                .through(limited)
                .deploying();

        RunResult result = first.apply();
        result.succeeded();
        assertThat(result.console()).contains("as system:serviceaccount:argocd:limited");
        assertThat(workload.liveValue()).isEqualTo("1");

        String commit = workload.set("2");
        Report plan = first.plan().succeeded();
        assertThat(plan.effective())
                .singleElement()
                .extracting(Change::revision)
                .isEqualTo(commit);
        first.expecting(plan).apply().succeeded();
        assertThat(workload.liveValue()).isEqualTo("2");

        Cluster.patch("applications", "argocd", workload.name(), "metadata: {labels: {theirs: kept}}");
        ManifestRun second = ManifestRun.given(
                        project.replace("spec: {", "spec: {description: new, "),
                        workload.manifest(FINALIZER + ", labels: {ours: added}", "main", "project: " + workload.name()))
                .through(limited);
        assertThat(second.settle().summary()).isEqualTo("2 to update");
        assertThat(Cluster.application(workload.name()).at("/metadata/labels"))
                .isEqualTo(Cluster.tree("{theirs: kept, ours: added}"));

        second.destroy().succeeded();
        assertThat(workload.liveValue()).isEmpty();
        assertThat(Cluster.project(workload.name()).isMissingNode()).isTrue();
    }

    @Test
    void agreesWithTheApiServerOnWhatIsLiveAndKeepsWorkloadsWithoutCascade() {
        var workload = new Workload();
        String manifest = workload.manifest(FINALIZER, "main", "syncPolicy: {automated: {}}");
        core(manifest).deploying().apply().succeeded();
        assertThat(ManifestRun.given(manifest).plan().succeeded().changed()).isFalse();

        core(manifest).cascade(false).destroy().succeeded();

        assertThat(Cluster.application(workload.name()).isMissingNode()).isTrue();
        assertThat(workload.liveValue()).isEqualTo("1");
    }

    @Test
    void appliesAndPrunesASetButRefusesTheKindsThatNeedTheApiServer() {
        String name = Lab.unique("set");
        UnaryOperator<String> set = stage -> Manifests.object(
                "ApplicationSet",
                name,
                "",
                "generators: [{list: {elements: [{stage: %s}]}}], template: {metadata: {name: '%s-{{stage}}'}, spec: {project: default, source: {%s}, %s}}"
                        .formatted(stage, name, Manifests.nowhere(), Manifests.destination("default")));
        String project = Manifests.project(name, "");
        core(project, set.apply("one")).owner(name).settle();
        core(project, set.apply("two")).owner(name).settle();
        Cluster.await("applications", "argocd", name + "-two");

        core(project).owner(name).with(ApplyOptions.Switch.PRUNE).apply().succeeded();

        assertThat(Cluster.get("applicationsets", "argocd", name).isMissingNode())
                .isTrue();
        assertThat(
                        core("{apiVersion: v1, kind: Secret, metadata: {name: r, labels: {argocd.argoproj.io/secret-type: repository}}}")
                                .plan()
                                .failure())
                .startsWith("in.yaml:1: a Repository needs Argo CD's API server");
    }

    @Test
    void reportsWhatOnlyTheControllerCanFindOut() {
        var workload = new Workload();

        assertThat(core(workload.manifest("", "no-such-branch", ""))
                        .deploying()
                        .apply()
                        .failure())
                .contains("cannot be synced", "no-such-branch");
    }

    @Test
    void aSyncWindowIsEnforcedThoughNoApiServerChecksIt() {
        var workload = new Workload();
        core(Manifests.project(workload.name(), Manifests.OPEN_PROJECT)).apply().succeeded();
        ManifestRun deploy = core(workload.manifest("", "main", "project: " + workload.name()))
                .deploying();
        Runnable close = () -> Cluster.patch(
                "appprojects",
                "argocd",
                workload.name(),
                "spec: {syncWindows: [{kind: deny, schedule: '* * * * *', duration: 1h, applications: ['*']}]}");

        assertThat(deploy.when("Plan:", close).apply().failure())
                .as("a window that opens after the plan")
                .startsWith("Application")
                .contains("The deny window");
        assertThat(deploy.apply().failure()).contains("The deny window", "Nothing was written");
        assertThat(workload.liveValue()).isEmpty();
    }

    @Test
    void saysWhereArgoCdIsNotInstalledAndWaitsForItWhenAskedTo() {
        String namespace = Cluster.newNamespace("fresh");
        Function<Boolean, ManifestRun> run = await -> ManifestRun.given(Manifests.project("first", ""))
                .through(Installations.through(
                        Installations.administrator(), namespace, new ArgoCdLogin.CoreLogin(), await));
        assertThat(run.apply(false).plan().failure())
                .startsWith("Argo CD is not installed in the namespace \"" + namespace);

        run.apply(true)
                .when(
                        "is not installed",
                        () -> Cluster.create("configmaps", namespace, Manifests.configMap("argocd-cm", "")))
                .apply()
                .succeeded();

        assertThat(Cluster.get("appprojects", namespace, "first").isObject()).isTrue();
    }
}
