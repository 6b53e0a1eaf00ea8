package io.jenkins.plugins.gitopsapply.promote.argocd;

import static io.jenkins.plugins.gitopsapply.promote.ConfigRepository.WEB;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.selection.ApplicationSelection;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import io.jenkins.plugins.gitopsapply.promote.DeployedApplication;
import io.jenkins.plugins.gitopsapply.promote.PromotionRun;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The ways in which an Application can read its repository, each promoted until it is live. */
class SourceKindsTest {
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
        var charts = new ConfigRepository(ConfigRepository.CHART);
        var values = new ConfigRepository(Map.of("prod/values.yaml", "replicas: 2\n"));

        checkPromotes(charts.deployChart(values, automated));

        assertThat(values.file("prod/values.yaml")).isEqualTo("replicas: 2\nimage:\n  tag: \"1.10\"\n");
        assertThat(charts.log()).hasSize(1);
    }

    @Test
    void aChartAndItsValuesAsTwoSourcesOfOneRepository() {
        var repository = new ConfigRepository(ConfigRepository.CHART);
        repository.commit(Map.of("prod/values.yaml", "image: {tag: '1'}\n"));

        checkPromotes(repository.deployChart(repository, false));
    }

    @Test
    void aChartThatKeepsTheOldDigestFailsAndIsRevertedToItsEmptyTag() {
        String digest = "@sha256:" + "a".repeat(64);
        var files = new HashMap<>(ConfigRepository.CHART);
        files.put("chart/values.yaml", "image: {repository: '" + WEB + "', tag: ''}\n");
        files.compute(
                "chart/templates/web.yaml",
                (path, text) -> requireNonNull(text).replace(".tag }}", ".tag | default 1 }}" + digest));
        DeployedApplication application = new ConfigRepository(files).deploy("chart", false);

        String failure = PromotionRun.to(application)
                .tag("2")
                .revertingOnFailure()
                .apply()
                .failure();

        assertThat(failure)
                .contains(WEB + ":2 still has the digest of " + WEB + ":1", "After the revert", "and Healthy");
        assertThat(failure.substring(failure.indexOf("After the revert"))).doesNotContain("still has");
        assertThat(application.image()).isEqualTo(WEB + ":1" + digest);
    }

    @Test
    void theChildOfAnApplicationSetBySelector() {
        String name = new ConfigRepository().deployThroughSet("staging").name();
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
        checkPromotes(new ConfigRepository().hydrate("staging", automated));
    }

    @Test
    void aCommitThatCannotBeHydratedIsReverted() {
        var repository = new ConfigRepository();
        DeployedApplication application = repository.hydrate("staging", true);

        String failure = PromotionRun.to(application)
                .set("kustomization.yaml:resources[0]", "../absent")
                .revertingOnFailure()
                .apply()
                .failure();

        assertThat(failure).contains("cannot be hydrated", "It was reverted in Git", "and Healthy");
        assertThat(repository.file("staging/kustomization.yaml")).isEqualTo(ConfigRepository.overlay("1"));
    }
}
