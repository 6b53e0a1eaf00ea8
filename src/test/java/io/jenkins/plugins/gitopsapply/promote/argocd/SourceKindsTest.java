package io.jenkins.plugins.gitopsapply.promote.argocd;

import static io.jenkins.plugins.gitopsapply.promote.ConfigRepository.WEB;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.selection.ApplicationSelection;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import io.jenkins.plugins.gitopsapply.promote.DeployedApplication;
import io.jenkins.plugins.gitopsapply.promote.PromotionRun;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways in which an Application can read its repository, each promoted until it is live. */
class SourceKindsTest {
    private static final Map<String, String> CHART = Map.of(
            "chart/Chart.yaml",
            "{apiVersion: v2, name: web, version: 1.0.0}\n",
            "chart/values.yaml",
            "image:\n  repository: " + WEB + "\n  tag: \"0\"\n",
            "chart/templates/web.yaml",
            ConfigRepository.cronJob("web", "{{ .Values.image.repository }}:{{ .Values.image.tag }}")
                    .replace("}}}}}}", "} } } } } }"));

    private static void checkPromotes(DeployedApplication application) {
        PromotionRun.to(application).tag("1.10").apply().succeeded();
        assertThat(application.image()).isEqualTo(WEB + ":1.10");
    }

    @Test
    void plainManifestsOnTheDefaultBranch() {
        var repository = new ConfigRepository(Map.of("app/web.yaml", ConfigRepository.cronJob("web", WEB + ":1")));

        checkPromotes(DeployedApplication.of(
                "source: {repoURL: '" + repository.url() + "', path: app, targetRevision: HEAD}", false));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aChartWithItsValuesInAnotherRepository(boolean automated) {
        var charts = new ConfigRepository(CHART);
        var values = new ConfigRepository(Map.of("prod/values.yaml", "replicas: 2\n"));

        checkPromotes(DeployedApplication.of("""
                sources: [{repoURL: '%s', path: chart, targetRevision: main, helm: {valueFiles: [$values/prod/values.yaml]}},
                  {repoURL: '%s', targetRevision: main, ref: values}]""".formatted(charts.url(), values.url()), automated));

        assertThat(values.file("prod/values.yaml")).isEqualTo("replicas: 2\nimage:\n  tag: \"1.10\"\n");
        assertThat(charts.log()).hasSize(1);
    }

    @Test
    void aChartAndItsValuesAsTwoSourcesOfOneRepository() {
        var repository = new ConfigRepository(CHART);
        repository.commit(Map.of("prod/values.yaml", "image: {tag: '1'}\n"));

        checkPromotes(DeployedApplication.of("""
                sources: [{repoURL: '%s', path: chart, targetRevision: main, helm: {valueFiles: [$values/prod/values.yaml]}},
                  {repoURL: '%1$s', targetRevision: main, ref: values}]""".formatted(repository.url()), false));
    }

    @Test
    void theChildOfAnApplicationSetBySelector() {
        var repository = new ConfigRepository();
        String name = Cluster.newNamespace("shop");
        ManifestRun.given(Manifests.object(
                        "ApplicationSet", name, "", """
                        generators: [{list: {elements: [{env: staging}]}}], template: {metadata: {name: %s, labels: {shop: %1$s}},
                          spec: {project: default, %s, syncPolicy: {automated: {}}, source: {repoURL: '%s', path: '{{env}}', targetRevision: main}}}""".formatted(name, Manifests.destination(name), repository.url())))
                .with(DeployOption.WAIT_FOR_CHILDREN)
                .apply()
                .succeeded();
        var selected = new ArgoCdTargets(
                ManifestRun.connection(ManifestRun.token()), new ApplicationSelection(List.of(), "shop=" + name), null);

        assertThat(ManifestRun.given("{kind: Application, metadata: {name: " + name
                                + "}, spec: {source: {kustomize: {images: ['web:2']}}}}")
                        .with(ApplyOptions.Switch.MERGE)
                        .apply()
                        .failure())
                .contains("gitopsPromote application: '" + name + "', image: 'web:2'");
        new PromotionRun(selected).tag("2").apply().succeeded();

        assertThat(new DeployedApplication(name).image()).isEqualTo(WEB + ":2");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theDrySourceOfAHydrator(boolean automated) {
        var repository = new ConfigRepository();
        repository.allowHydration();

        checkPromotes(hydrated(repository, automated));
    }

    @Test
    void aCommitThatCannotBeHydratedIsReverted() {
        var repository = new ConfigRepository();
        repository.allowHydration();
        DeployedApplication application = hydrated(repository, true);

        String failure = PromotionRun.to(application)
                .set("kustomization.yaml:resources[0]", "../absent")
                .revertingOnFailure()
                .apply()
                .failure();

        assertThat(failure).contains("cannot be hydrated", "It was reverted in Git", "and Healthy");
        assertThat(repository.file("staging/kustomization.yaml")).isEqualTo(ConfigRepository.overlay("1"));
    }

    private static DeployedApplication hydrated(ConfigRepository repository, boolean automated) {
        return DeployedApplication.of("""
        sourceHydrator: {drySource: {repoURL: '%s', path: staging, targetRevision: main},
          syncSource: {targetBranch: hydrated, path: staging}}""".formatted(repository.url()), automated);
    }
}
