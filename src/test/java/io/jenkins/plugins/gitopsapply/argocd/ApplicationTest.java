package io.jenkins.plugins.gitopsapply.argocd;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FaultyRelay;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.plan.FieldChange;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ApplicationTest {
    private final String name = Lab.unique("app");

    @ParameterizedTest
    @ValueSource(strings = {"exclude: 'skip*'", "exclude: 'skip*', recurse: false"})
    void savesADirectoryExcludeAmongSeveralSources(String directory) {
        var workload = new Workload();
        workload.repository()
                .commit(Map.of(
                        "app/skipped.yaml",
                        Manifests.configMap("skipped", "x"),
                        "more/extra.yaml",
                        Manifests.configMap("extra", "x")));
        String url = workload.repository().url();
        UnaryOperator<String> manifest = options -> Manifests.object(
                "Application",
                name,
                "",
                Manifests.destination(workload.name())
                        + ", sources: [{repoURL: '%1$s', path: app, %2$s}, {repoURL: '%1$s', path: more}]"
                                .formatted(url, options));
        ManifestRun.given(manifest.apply("")).settle();

        ManifestRun changed = ManifestRun.given(manifest.apply("directory: {" + directory + "}"))
                .deploying();
        assertThat(changed.expecting(changed.plan().succeeded())
                        .settle()
                        .changes()
                        .get(0)
                        .fields())
                .extracting(FieldChange::path)
                .containsExactly("/spec/sources/0/directory/exclude");
        assertThat(Json.text(Cluster.application(name), "/spec/sources/0/directory/exclude"))
                .isEqualTo("skip*");
        assertThat(Cluster.get("configmaps", workload.name(), "skipped").isMissingNode())
                .isTrue();
        assertThat(Cluster.get("configmaps", workload.name(), "extra").isObject())
                .isTrue();
    }

    @Test
    void findsAnAddedIncludeOnceAndSendsNoDefaults() {
        String policy = "syncPolicy: {syncOptions: [CreateNamespace=true]}";
        ManifestRun.given(Manifests.application(name, "", "", policy))
                .unvalidated()
                .settle();
        Report report = ManifestRun.given(Manifests.application(name, "", "directory: {include: '*.yml'}", policy))
                .unvalidated()
                .settle();
        assertThat(report.changes().get(0).fields())
                .containsExactly(new FieldChange(
                        "/spec/source/directory/include", NullNode.getInstance(), TextNode.valueOf("*.yml")));
        assertThat(Json.keys(Cluster.application(name).at("/spec/syncPolicy"))).containsExactly("syncOptions");
    }

    @Test
    void keepsTheSpellingOfARevisionAndGivesVariablesTheirFieldsType() {
        String source =
                "targetRevision: 1.10, helm: {skipCrds: '${FLAG}', valueFiles: [$values/a.yaml, '${ARGOCD_APP_NAME}'],"
                        + " valuesObject: {tag: '${TAG}', count: !!int '${N}', ratio: 1.0, mode: 0755, debug: yes, note: '${NOTE}'}}";
        Map<String, String> variables = Map.of("N", "3", "FLAG", "true", "TAG", "1.20", "NOTE", "a\nb: [c, '${N}']");
        ManifestRun.given(Manifests.application(name, "", source, "revisionHistoryLimit: '${N}'"))
                .unvalidated()
                .variables(variables, Map.of())
                .settle();

        JsonNode spec = Cluster.application(name).path("spec");
        assertThat(spec.path("revisionHistoryLimit")).isEqualTo(IntNode.valueOf(3));
        assertThat(Json.text(spec, "/source/targetRevision")).isEqualTo("1.10");
        assertThat(spec.at("/source/helm")).isEqualTo(Cluster.tree("""
                {skipCrds: true, valueFiles: [$values/a.yaml, '${ARGOCD_APP_NAME}'],
                 valuesObject: {tag: '1.20', count: 3, ratio: 1, mode: 493, debug: true, note: "a\\nb: [c, '${N}']"}}"""));
    }

    @Test
    void deploysAHelmChartAndAKustomization() {
        var workload = new Workload();
        workload.repository()
                .commit(Map.of(
                        "chart/Chart.yaml", "{apiVersion: v2, name: chart, version: 1.0.0}",
                        "chart/templates/map.yaml",
                                Manifests.configMap("from-helm", "{{ .Values.greeting }}")
                                        .replace("{name", "{ name"),
                        "app/kustomization.yaml", "resources: [settings.yaml]"));
        String manifest = Manifests.object(
                "Application",
                name,
                "",
                Manifests.destination(workload.name())
                        + ", sources: [{repoURL: '%1$s', path: chart, helm: {valuesObject: {greeting: hello}}}, {repoURL: '%1$s', path: app, kustomize: {namePrefix: k-}}]"
                                .formatted(workload.repository().url()));
        ManifestRun.given(manifest).deploying().settle();
        assertThat(Json.text(Cluster.get("configmaps", workload.name(), "from-helm"), "/data/value"))
                .isEqualTo("hello");
        assertThat(Cluster.get("configmaps", workload.name(), "k-settings").isObject())
                .isTrue();
    }

    @Test
    void deploysAnApplicationInAnotherNamespaceBesideOneOfTheSameName() {
        String namespace = Cluster.newNamespace("team");
        var workload = new Workload();
        String project = Manifests.project(name, Manifests.OPEN_PROJECT + ", sourceNamespaces: [" + namespace + "]");
        String elsewhere = workload.manifest("namespace: " + namespace, "main", "project: " + name);
        ManifestRun.given(Manifests.application(workload.name(), "", "", ""))
                .unvalidated()
                .settle();

        ManifestRun.given(project, elsewhere).deploying().settle();
        assertThat(workload.liveValue()).isEqualTo("1");
        String sameName = Manifests.application(workload.name(), "", "", "");
        assertThat(ManifestRun.given(sameName, elsewhere).plan().succeeded().changed())
                .as("both are found")
                .isFalse();
        ManifestRun.given(elsewhere).destroy().succeeded();
        assertThat(Cluster.get("applications", namespace, workload.name()).isMissingNode())
                .isTrue();
        assertThat(Cluster.application(workload.name()).isObject()).isTrue();
    }

    @Test
    void itsOwnExportIsNoChangeAndItMovesBetweenProjects() {
        var workload = new Workload();
        ManifestRun.given(workload.manifest("labels: {team: a}", "main", ""))
                .deploying()
                .apply()
                .succeeded();
        String export = Program.run(
                        "", "kubectl", "get", "application", workload.name(), "-o", "yaml", "--show-managed-fields")
                .succeeded();
        assertThat(export).contains("status:", "resourceVersion:");
        assertThat(ManifestRun.given(export).plan().succeeded().changed()).isFalse();

        ManifestRun.given(
                        Manifests.project(name, Manifests.OPEN_PROJECT),
                        export.replace("project: default", "project: " + name))
                .settle();
        assertThat(Json.text(Cluster.application(workload.name()), "/spec/project"))
                .isEqualTo(name);
    }

    @ParameterizedTest
    @CsvSource({"false,,1", "true,,''", "false,true,''", "true,false,1"})
    void deletesWorkloadsAsTheFinalizerOrCascadeSays(boolean finalizer, @Nullable Boolean cascade, String left) {
        var workload = new Workload();
        ManifestRun.given(workload.manifest(
                        finalizer ? "finalizers: [resources-finalizer.argocd.argoproj.io]" : "", "main", ""))
                .deploying()
                .apply()
                .succeeded();
        ManifestRun byName = ManifestRun.given("{kind: Application, metadata: {name: " + workload.name() + "}}");
        Optional.ofNullable(cascade).ifPresent(byName::cascade);

        Report plan = byName.run(RunAction.PLAN_DESTROY).succeeded();
        assertThat(plan.changes().get(0).notes())
                .contains((left.isEmpty() ? "Deletes" : "Leaves") + " ConfigMap " + workload.name() + "/settings");
        assertThat(Cluster.application(workload.name()).isObject()).isTrue();
        byName.expecting(plan).destroy().succeeded();
        assertThat(Cluster.application(workload.name()).isMissingNode()).isTrue();
        assertThat(workload.liveValue()).isEqualTo(left);
    }

    @Test
    void hasArgoCdRenderTheSourceUnlessToldNotTo() {
        assertThat(ManifestRun.given(Manifests.application(name, "", "", ""))
                        .apply()
                        .failure())
                .startsWith("Could not create Application")
                .contains("repository not accessible");
        assertThat(Cluster.application(name).isMissingNode()).isTrue();
    }

    @Test
    void saysSoWhenTheServerKeepsSomethingElse() throws IOException {
        try (var relay = new FaultyRelay()) {
            // As a server does whose CRDs are older than it is.
            relay.editAnswerTo("POST /api/v1/applications", body -> body.replace("\"skipCrds\":true", ""));
            ManifestRun application = ManifestRun.given(Manifests.application(name, "", "helm: {skipCrds: true}", ""))
                    .unvalidated();
            assertThat(application
                            .through(ManifestRun.connection(relay.url(), ManifestRun.token()))
                            .apply()
                            .failure())
                    .contains("not as it was sent", "spec.source.helm.skipCrds: sent true, kept null");
        }
    }
}
