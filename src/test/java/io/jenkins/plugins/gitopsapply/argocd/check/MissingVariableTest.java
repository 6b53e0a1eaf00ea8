package io.jenkins.plugins.gitopsapply.argocd.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Chart;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MissingVariableTest {
    private final String name = Lab.unique("variable");

    @AfterEach
    void delete() {
        Cluster.delete("applications", "argocd", name);
    }

    private ManifestRun application(String source) {
        return ManifestRun.given(Manifests.application(name, "", source, "")).unvalidated();
    }

    private ManifestRun set(String element, String source) {
        return ManifestRun.given(Manifests.object("ApplicationSet", name, "", """
                goTemplate: true, generators: [{list: {elements: [{%s}]}}], template: {metadata: {name: %s},
                  spec: {project: default, %s, source: {%s, %s}}}""".formatted(
                        element, name, Manifests.destination("default"), Manifests.nowhere(), source)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            helm: {parameters: [{name: db.password, value: '${X1}'}]}           | helm.parameters[0].value has ${X1}
            helm: {parameters: [{name: tag, value: 'v$TAG', forceString: true}]} | helm.parameters[0].value has $TAG
            helm: {parameters: [{name: a, value: $KUBE_VERSION}]}               | helm.parameters[0].value has $KUBE_VERSION
            helm: {parameters: [{name: a, value: $ARGOCD_APP_NAMES}]}           | helm.parameters[0].value has $ARGOCD_APP_NAMES
            helm: {valueFiles: ['values-${X1}.yaml']}                           | helm.valueFiles[0] has ${X1}
            helm: {fileParameters: [{name: a, path: $DIR/a}]}                   | helm.fileParameters[0].path has $DIR
            kustomize: {images: ['web:$TAG']}                                   | kustomize.images[0] has $TAG
            kustomize: {commonLabels: {a/b: $TAG}}                              | kustomize.commonLabels.a/b has $TAG
            kustomize: {commonAnnotations: {a: $TAG}, commonAnnotationsEnvsubst: true} | kustomize.commonAnnotations.a has $TAG
            directory: {jsonnet: {extVars: [{name: a, value: $TAG}]}}           | directory.jsonnet.extVars[0].value has $TAG
            directory: {jsonnet: {tlas: [{name: a, value: '/$1'}]}}             | directory.jsonnet.tlas[0].value has a $
            plugin: {env: [{name: A, value: '${X1:-a}'}]}                       | plugin.env[0].value has a $
            """)
    void isRefusedWhereArgoCdWouldMakeItEmpty(String source, String problem) {
        assertThat(application(source).apply().failure()).contains("in.yaml:4: ", "spec.source." + problem);
        assertThat(Cluster.application(name).isMissingNode()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "helm: {parameters: [{name: a, value: '$(POD) ^a$ $${KEPT} ${ARGOCD_APP_REVISION_SHORT_8}'}]}",
                "plugin: {env: [{name: A, value: $KUBE_VERSION}]}",
                "ref: values, helm: {valueFiles: [$values/$ARGOCD_APP_NAME.yaml]}",
                "helm: {valuesObject: {source: {helm: {parameters: [{name: a, value: $2a$10$hash}]}}}}"
            })
    void whatArgoCdKeepsGetsNoWarning(String source) {
        assertThat(application(source).plan().succeeded().warnings()).isEmpty();
    }

    @Test
    void aValueFileOfAnUnknownSourceGetsAWarningAndIsReadFromTheRepositorysRoot() {
        Workload workload = Chart.in(new Workload());
        workload.commit("../root.yaml", "value: from-the-root");
        String manifest =
                workload.manifest().replace("path: app", "path: app, helm: {valueFiles: [$values/root.yaml]}");

        assertThat(ManifestRun.given(manifest).deploying().apply().succeeded().warnings())
                .singleElement()
                .asString()
                .contains("valueFiles[0] starts with $values, but no source has that ref");
        assertThat(workload.liveValue()).isEqualTo("from-the-root");
        Cluster.delete("applications", "argocd", workload.name());
    }

    @Test
    void aGeneratorMayGiveTheValueFileOfAnotherSource() {
        ManifestRun run = set("file: $values/a.yaml", "ref: values, helm: {valueFiles: ['{{ .file }}']}");

        assertThat(run.unvalidated().plan().succeeded().warnings()).isEmpty();
    }

    @Test
    void argoCdsOwnVariablesAndEscapedOnesArrive() {
        Workload workload = Chart.in(new Workload());
        ManifestRun.given(workload.manifest()).apply().succeeded();

        Chart.set(workload, "value", "$ARGOCD_APP_SOURCE_PATH $$TAG")
                .deploying()
                .apply()
                .succeeded();

        assertThat(workload.liveValue()).isEqualTo("app $TAG");
        assertThat(Chart.set(workload, "value", "$TAG").apply().failure())
                .contains("Write ${TAG} and pass it with `vars`", "write $$TAG");
        Cluster.delete("applications", "argocd", workload.name());
    }

    @Test
    void aSecretThatArgoCdWouldCutIsRefusedAndNotQuoted() {
        String source = "helm: {parameters: [{name: a, value: '${DB}'}, {name: password, value: 'in$THE_FILE'}]}";
        RunResult result =
                application(source).variables(Map.of(), Map.of("DB", "my$WORD")).plan();

        assertThat(result.failure()).contains("parameters[0].value has a $", "parameters[1].value has a $");
        assertThat(result.everything()).doesNotContain("WORD", "THE_FILE");
        assertThat(application("helm: {parameters: [{name: a, value: '${DB}'}]}")
                        .variables(Map.of(), Map.of("DB", "my$$WORD"))
                        .plan()
                        .succeeded()
                        .warnings())
                .singleElement()
                .asString()
                .contains("reads each $$ here as one $");
    }

    @Test
    void isRefusedInASetsTemplateAndInWhatItsGeneratorPutsThere() {
        String source = "helm: {parameters: [{name: a, value: '{{ $x := .tag }}{{ $x }}'}]}";

        set("tag: v1, other: $1", source).plan().succeeded();
        assertThat(set("tag: '${TAG}'", source).plan().failure())
                .contains("spec.generators[0].list.elements[0].tag has ${TAG}");
        assertThat(set("tag: v1", "kustomize: {images: ['{{ .tag }}:$TAG']}")
                        .plan()
                        .failure())
                .contains("spec.template.spec.source.kustomize.images[0] has $TAG");
    }

    @ParameterizedTest
    @ValueSource(strings = {"valuesObject: {password: '${DB}'}", "values: \"password: ${DB}\\nb: ${OTHER}\""})
    void inValuesItIsShownWithAWarningButNeverReplacesASecret(String values) {
        ManifestRun manifestRun = application("helm: {" + values + "}");
        RunResult literal = manifestRun.plan();
        assertThat(literal.succeeded().warnings().get(0)).contains("in.yaml:4: ", "has ${DB}", "stays as it is");
        assertThat(literal.console()).contains("password: ${DB}");

        manifestRun
                .variables(Map.of(), Map.of("DB", "real-word", "OTHER", "other-word"))
                .apply()
                .succeeded();
        RunResult forgotten =
                manifestRun.variables(Map.of(), Map.of("OTHER", "other-word")).apply();

        assertThat(forgotten.failure()).contains("has ${DB}", "would replace what a secret variable wrote");
        assertThat(forgotten.everything()).doesNotContain("real-word");
        assertThat(Json.write(Cluster.application(name).path("spec"))).contains("real-word");
        manifestRun
                .variables(Map.of("DB", "${DB}"), Map.of("OTHER", "other-word"))
                .plan()
                .succeeded();
    }

    @Test
    void aMergeIsJudgedByWhatItSets() {
        String sources = "sources: [{%s, name: a, helm: {parameters: [{name: old, value: $OLD}]}}]";
        Cluster.create(
                "applications",
                "argocd",
                Manifests.object(
                        "Application",
                        name,
                        "",
                        "project: default, " + Manifests.destination("default") + ", "
                                + sources.formatted(Manifests.nowhere())));
        String merge =
                Manifests.object("Application", name, "", "source: {helm: {parameters: [{name: a, value: %s}]}}");

        ManifestRun.given(merge.formatted("v1"))
                .with(ApplyOptions.Switch.MERGE)
                .plan()
                .succeeded();
        assertThat(ManifestRun.given(merge.formatted("$TAG"))
                        .with(ApplyOptions.Switch.MERGE)
                        .plan()
                        .failure())
                .contains("spec.source.helm.parameters[0].value has $TAG");
    }

    @Test
    void oneThatIsGivenAndNotUsedGetsAWarning() {
        ManifestRun manifestRun = ManifestRun.given(
                        Manifests.application(name, "", "targetRevision: '${USED}'", ""),
                        Manifests.application(name + "-b", "", "helm: {valuesObject: {a: '${LOGIN}'}}", ""))
                .variables(Map.of("USED", "v1", "TAG", "v2", "LOGIN_USR", "me"), Map.of("LOGIN", "a-word"));

        assertThat(manifestRun.unvalidated().plan().succeeded().warnings())
                .singleElement()
                .asString()
                .startsWith("The variable TAG is given, but no manifest has ${TAG}.");
        assertThat(manifestRun.destroy().succeeded().warnings()).isEmpty();
    }
}
