package io.jenkins.plugins.gitopsapply.argocd.merge;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Chart;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.plan.FieldChange;
import io.jenkins.plugins.gitopsapply.report.Report;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class MergeTest {
    private final Workload workload = new Workload();

    private ManifestRun merge(String metadata, String spec) {
        return ManifestRun.given(Manifests.object("Application", workload.name(), metadata, spec))
                .with(ApplyOptions.Switch.MERGE);
    }

    private JsonNode live() {
        return Cluster.application(workload.name());
    }

    @Test
    void promotesAnImageAndLeavesAllElseWithItsOwner() {
        workload.commit("web.yaml", Manifests.deployment("web"));
        workload.commit("kustomization.yaml", "resources: [web.yaml]");
        ManifestRun whole = ManifestRun.given(workload.manifest(
                        "labels: {team: shop}", "main", "syncPolicy: {syncOptions: [PruneLast=true]}"))
                .owner("platform")
                .ignoring("spec.source.kustomize.images");
        whole.apply().succeeded();
        Function<String, ManifestRun> promote =
                image -> Chart.merge(workload, new SourceOverrides(List.of(image), Map.of(), null, null));
        promote.apply("other:7").apply().succeeded();
        promote.apply("example:1").apply().succeeded();

        Report report = promote.apply("example=localhost:5000/web:2")
                .with(DeployOption.SYNC)
                .apply()
                .succeeded();

        assertThat(report.changes().get(0).fields())
                .extracting(FieldChange::path)
                .containsExactly("/spec/source/kustomize/images/1");
        assertThat(Json.text(
                        Cluster.get("deployments", workload.name(), "web"), "/spec/template/spec/containers/0/image"))
                .isEqualTo("localhost:5000/web:2");
        assertThat(Json.strings(live().at("/spec/source/kustomize/images")))
                .containsExactly("other:7", "example=localhost:5000/web:2");
        assertThat(whole.plan().succeeded().changed()).isFalse();
        assertThat(ManifestRun.given(workload.manifest()).plan().failure())
                .contains("belongs to the owner \"platform\"");
        assertThat(Chart.set(workload, "a", "b").plan().failure()).contains("has settings for helm and kustomize");
    }

    @Test
    void removesWhatIsNullAndKeepsOtherWritersMetadata() {
        ManifestRun.given(workload.manifest("labels: {team: shop}", "main", "revisionHistoryLimit: 5"))
                .apply()
                .succeeded();

        merge("annotations: {build: '7'}", "revisionHistoryLimit: null").settle();

        assertThat(live().path("spec").has("revisionHistoryLimit")).isFalse();
        assertThat(Json.text(live(), "/metadata/labels/team")).isEqualTo("shop");
        assertThat(Json.text(live(), "/metadata/annotations/build")).isEqualTo("7");
    }

    @Test
    void masksSecretVariablesThatAnotherRunPutThere() {
        ManifestRun.given(Chart.in(workload).manifest()).apply().succeeded();
        Chart.set(workload, "other", "${HUSH}")
                .variables(Map.of(), Map.of("HUSH", "planted-one"))
                .apply()
                .succeeded();

        RunResult next = Chart.set(workload, "value", "2").apply();
        RunResult rotated = Chart.set(workload, "other", "${HUSH}")
                .variables(Map.of(), Map.of("HUSH", "planted-two"))
                .apply();

        assertThat(next.succeeded().changes().get(0).diff()).contains("name: other");
        assertThat(rotated.succeeded().changed()).isTrue();
        assertThat(next.everything() + rotated.everything()).doesNotContain("planted-");
        assertThat(live().at("/spec/source/helm/parameters").findValuesAsText("value"))
                .containsExactly("planted-two", "2");
    }

    @Test
    void refusesWhatCannotBeMerged() {
        assertThat(merge("", "source: {targetRevision: v2}").apply().failure())
                .contains("`merge` needs an existing application");
        assertThat(live().isMissingNode()).isTrue();
        ManifestRun.given(workload.manifest()).deploying().apply().succeeded();

        assertThat(merge("", "source: {targetRevison: null}").apply().failure())
                .contains("Did you mean \"targetRevision\"?");
        assertThat(merge("", "destination: {name: in-cluster}").apply().failure())
                .contains("either server or name");
        assertThat(Chart.set(workload, "a", "b").plan().failure())
                .contains("of the type Directory, which has no Helm settings");
        assertThat(ManifestRun.given(Manifests.project("default", "description: x"))
                        .with(ApplyOptions.Switch.MERGE)
                        .plan()
                        .failure())
                .contains("`merge` works only for an Application");
    }

    @Test
    void aNullValueUnsetsAParameter() {
        String name = Lab.unique("unset");
        String parameters = "helm: {parameters: [{name: a, value: %s}, {name: b, value: kept}]}";
        ManifestRun.given(Manifests.application(name, "", parameters.formatted("old"), ""))
                .unvalidated()
                .apply()
                .succeeded();

        ManifestRun.given(Manifests.object("Application", name, "", "source: {" + parameters.formatted("null") + "}"))
                .with(ApplyOptions.Switch.MERGE)
                .unvalidated()
                .settle();

        assertThat(Cluster.application(name).at("/spec/source/helm/parameters"))
                .isEqualTo(Cluster.tree("[{name: b, value: kept}]"));
        Cluster.delete("applications", "argocd", name);
    }
}
