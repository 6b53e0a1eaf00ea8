package io.jenkins.plugins.gitopsapply.argocd.kind.ownership;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.Workload;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.kind.Declarations;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IgnoredDifferencesTest {
    private final String name = Lab.unique("ignoring");
    private final String child = name + "-web";

    private String set(String settings) {
        return Declarations.set(name, "default", "web").replace("generators:", settings + ", generators:");
    }

    private void generate(String settings) {
        ManifestRun.given(set(settings)).with(DeployOption.WAIT).apply().succeeded();
        Lab.await(
                "the child is not listed",
                () -> ManifestRun.asAdmin("GET", "applications?name=" + child, null)
                        .hasNonNull("items"));
    }

    private RunResult merge(String source) {
        return ManifestRun.given(
                        "{kind: Application, metadata: {name: %s}, spec: {source: {%s}}}".formatted(child, source))
                .with(ApplyOptions.Switch.MERGE)
                .unvalidated()
                .apply();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ignoreApplicationDifferences: [{jsonPointers: [/spec/source/kustomize]}]",
                "ignoreApplicationDifferences: [{jqPathExpressions: [.spec.source.kustomize.images]}]"
            })
    void anImageThatTheSetIgnoresIsSetAndStays(String rule) {
        generate(rule);

        merge("kustomize: {images: ['web:2']}").succeeded();
        assertThat(merge("targetRevision: v2").failure()).contains("would revert");

        RunResult next = ManifestRun.given(set(rule).replace("{id: web}", "{id: web}, {id: db}"))
                .with(DeployOption.WAIT)
                .apply();
        assertThat(next.succeeded().changes().get(0).notes())
                .containsExactly("Creates Application \"" + name + "-db\".");
        assertThat(Json.strings(Cluster.application(child).at("/spec/source/kustomize/images")))
                .containsExactly("web:2");
    }

    @Test
    void aRuleCoversOnlyTheItemAndTheApplicationThatItNames() {
        generate("""
                ignoreApplicationDifferences: [{name: another, jsonPointers: [/spec/source]},
                  {jqPathExpressions: ['.spec.source.helm.parameters[] | select(.name == "tag")', '..|.x?']}]""");

        merge("helm: {parameters: [{name: tag, value: v2}]}").succeeded();

        assertThat(merge("helm: {parameters: [{name: replicas, value: '2'}]}").failure())
                .contains("would revert", "jq expression ..|.x? cannot be evaluated");
    }

    @Test
    void aSetThatOnlyCreatesRevertsNothing() {
        generate("syncPolicy: {applicationsSync: create-only}");

        merge("targetRevision: v2").succeeded();

        assertThat(Json.text(Cluster.application(child), "/spec/source/targetRevision"))
                .isEqualTo("v2");
    }

    @Test
    void aParentsRuleCountsOnlyWhereItsSyncRespectsIt() {
        var parent = new Workload();
        parent.commit("child.yaml", Manifests.application(child, "namespace: argocd", "", "project: default"));
        String rule =
                "ignoreDifferences: [{group: argoproj.io, kind: Application, jsonPointers: [/spec/source/targetRevision]}]";
        ManifestRun.given(parent.manifest("", "main", rule))
                .with(DeployOption.SYNC)
                .apply()
                .succeeded();
        assertThat(merge("targetRevision: v2").failure()).contains("would revert");

        ManifestRun.given(parent.manifest(
                        "", "main", rule + ", syncPolicy: {syncOptions: [RespectIgnoreDifferences=true]}"))
                .apply()
                .succeeded();

        merge("targetRevision: v2").succeeded();
    }
}
