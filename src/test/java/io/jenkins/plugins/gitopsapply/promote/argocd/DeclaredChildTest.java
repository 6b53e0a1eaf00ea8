package io.jenkins.plugins.gitopsapply.promote.argocd;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.argocd.SelectionRun;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import io.jenkins.plugins.gitopsapply.promote.DeployedApplication;
import io.jenkins.plugins.gitopsapply.promote.PromotionRun;
import io.jenkins.plugins.gitopsapply.promote.PublishedChart;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeclaredChildTest {
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aChartVersionIsEditedInTheParentsFolderAndFollowedIntoTheChild(boolean automated, @TempDir Path folder)
            throws IOException {
        try (var charts = new PublishedChart(folder)) {
            var child = new DeployedApplication(Cluster.newNamespace("child"));
            String source = "project: default, " + Manifests.destination(child.name()) + ", " + charts.source();
            String manifest = Manifests.object(
                    "Application",
                    child.name(),
                    "namespace: argocd",
                    source + (automated ? ", syncPolicy: {automated: {}}" : ""));
            String sibling = Manifests.object(
                    "Application",
                    child.name() + "-b",
                    "namespace: argocd",
                    source.replace("chart: web", "chart: other"));
            var repository = new ConfigRepository(Map.of("apps/all.yaml", manifest + "---\n" + sibling));
            repository.deploy("apps", automated);
            SelectionRun.named(child.name()).sync().succeeded();

            PromotionRun.to(child).chartVersion("1.1.0").apply().succeeded();

            assertThat(child.image()).isEqualTo("web:1.1.0");
            assertThat(repository.file("apps/all.yaml"))
                    .isEqualTo(manifest.replace("1.0.0", "1.1.0") + "---\n" + sibling);
        }
    }
}
