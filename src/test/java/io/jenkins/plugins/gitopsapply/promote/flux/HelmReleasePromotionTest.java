package io.jenkins.plugins.gitopsapply.promote.flux;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.FluxNamespace;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import io.jenkins.plugins.gitopsapply.promote.PromotionRun;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;

@Tag("concurrent")
@ResourceLock(value = FluxCluster.LOCK, mode = ResourceAccessMode.READ)
class HelmReleasePromotionTest {
    private static final String WEB = ConfigRepository.WEB;

    @AutoClose
    private final FluxNamespace flux = new FluxNamespace();

    private PromotionRun promotion() {
        return new PromotionRun(FluxPromotions.target(flux, "HelmRelease/web")).within(90);
    }

    @Test
    void writesTheImageToTheReleasesValuesAndRevertsAFailedUpgrade() {
        ConfigRepository repository = FluxPromotions.deployRelease(flux, "ChartVersion");

        promotion().tag("2").apply().succeeded();

        assertThat(flux.image("web")).isEqualTo(WEB + ":2");
        assertThat(repository.gitea().git("diff", "--name-only", "main^", "main"))
                .isEqualTo("apps/web.yaml");

        String failure = promotion()
                .set("web.yaml:spec.values.container", "Not_Valid")
                .revertingOnFailure()
                .apply()
                .failure();

        assertThat(failure)
                .contains("is not Ready: UpgradeFailed", "Not_Valid", "It was reverted in Git", "and healthy")
                .doesNotContain("Timed out");
        assertThat(flux.get("HelmRelease", "web").at("/spec/values").has("container"))
                .isFalse();
    }

    @Test
    void waitsForAChartInGitToBeBuiltFromTheCommit() {
        FluxPromotions.deployRelease(flux, "Revision");

        promotion().set("/charts/web/values.yaml:image.tag", "5").apply().succeeded();

        assertThat(flux.image("web")).isEqualTo(WEB + ":5");
    }

    @Test
    void refusesAnEditOfAChartThatFluxWouldNotBuildAgain() {
        ConfigRepository repository = FluxPromotions.deployRelease(flux, "ChartVersion");
        PromotionRun promotion = promotion().set("/charts/web/values.yaml:image.tag", "5");

        assertThat(promotion.apply().failure()).contains("only for a new version", "reconcileStrategy");
        assertThat(repository.log()).hasSize(1);

        promotion.set("/charts/web/Chart.yaml:version", "1.0.1").apply().succeeded();
        assertThat(flux.image("web")).isEqualTo(WEB + ":5");
    }

    @Test
    void failsIfAnImageThatOnlyATemplateNamesDoesNotFollowFrom() {
        String release = FluxPromotions.RELEASE.formatted("ChartVersion");
        FluxPromotions.deployRelease(
                flux,
                Map.of(
                        "apps/web.yaml", release + "    job: 1\n",
                        "apps/staging.yaml", release.replace("{name: web}", "{name: staging}") + "    job: 2\n",
                        "charts/web/templates/job.yaml",
                                ConfigRepository.template("shop/job:{{ .Values.job }}")
                                        .replace("name: web", "name: '{{ .Release.Name }}'")));
        flux.awaitReady("HelmRelease", "staging");
        PromotionRun promotion = promotion().from(FluxPromotions.target(flux, "hr/staging"));

        assertThat(promotion.set("web.yaml:spec.values.job", "3").apply().failure())
                .contains("but it runs shop/job:3, and `from` ran shop/job:2");
        promotion.set("web.yaml:spec.values.job", "2").apply().succeeded();
    }

    @Test
    void findsWorkloadsByLabelWithoutAnInventoryAndRefusesAReleaseThatIsNotInGit() {
        ConfigRepository repository = FluxPromotions.deployRelease(flux, "ChartVersion");
        repository.commit(Map.of(
                "apps/web.yaml",
                repository.file("apps/web.yaml") + "    migration: {image: {repository: shop/migration, tag: '2'}}\n"));
        promotion().tag("2").apply().succeeded();
        flux.setControllersRunning(false);
        flux.patch("HelmRelease", "web/status", "status: {inventory: null}");
        flux.patch("HelmRelease", "web", "metadata: {labels: null}");
        repository.commit(Map.of("prod/job.yaml", ConfigRepository.cronJob("job", WEB + ":1")));

        PromotionRun.toFolder(repository, "prod")
                .from(FluxPromotions.target(flux, "hr/web"))
                .apply()
                .succeeded();

        assertThat(repository.file("prod/job.yaml")).contains(WEB + ":2");

        // No workload has a hook's image.
        repository.commit(Map.of("prod/migration.yaml", ConfigRepository.cronJob("migration", "shop/migration:1")));
        PromotionRun withHook = PromotionRun.toFolder(repository, "prod").from(FluxPromotions.target(flux, "hr/web"));
        assertThat(withHook.apply().failure())
                .contains("It has shop/migration:1, and the Helm values of", "have shop/migration:2", "`image`");
        withHook.image("shop/migration:2").apply().succeeded();
        assertThat(repository.file("prod/migration.yaml")).contains("shop/migration:2");
        assertThat(promotion().tag("3").apply().failure()).contains("is not applied by a Flux Kustomization");
    }
}
