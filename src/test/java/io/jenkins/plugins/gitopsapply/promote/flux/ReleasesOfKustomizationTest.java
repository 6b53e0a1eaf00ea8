package io.jenkins.plugins.gitopsapply.promote.flux;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.FluxControllers;
import io.jenkins.plugins.gitopsapply.lab.FluxNamespace;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import io.jenkins.plugins.gitopsapply.promote.PromotionRun;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;

@Tag("concurrent")
@ResourceLock(value = FluxCluster.LOCK, mode = ResourceAccessMode.READ)
class ReleasesOfKustomizationTest {
    private static final String WEB = ConfigRepository.WEB;
    private static final String RELEASE = FluxPromotions.RELEASE.formatted("ChartVersion");

    @AutoClose
    private final FluxNamespace flux = new FluxNamespace();

    private ConfigRepository repository;

    @BeforeEach
    void deploy() {
        repository = FluxPromotions.deployRelease(
                flux,
                Map.of(
                        "apps/kustomization.yaml",
                        """
                        resources: [web.yaml, admin.yaml]
                        generatorOptions: {disableNameSuffixHash: true}
                        configMapGenerator: [{name: web, files: [values.yaml=web-values.yaml]}]
                        secretGenerator: [{name: admin, files: [values.yaml=admin-values.yaml]}]
                        """,
                        "apps/web.yaml",
                        RELEASE + "    image: {repository: " + WEB + ", tag: '1'}\n"
                                + "  valuesFrom: [{kind: ConfigMap, name: web}]\n",
                        "apps/web-values.yaml",
                        "container: first\n",
                        "apps/admin.yaml",
                        RELEASE.replace("{name: web}", "{name: web-admin}")
                                + "  valuesFrom: [{kind: Secret, name: admin}]\n",
                        "apps/admin-values.yaml",
                        "container: first\n"));
        flux.awaitReady("HelmRelease", "web-admin");
    }

    private PromotionRun promotion() {
        return new PromotionRun(FluxPromotions.target(flux, "ks/apps")).within(90);
    }

    private String container(String deployment) {
        return flux.get("Deployment", deployment)
                .at("/spec/template/spec/containers/0/name")
                .asText();
    }

    @Test
    void failsForASuspendedReleaseOnlyIfThePromotionConcernsIt() {
        flux.patch("HelmRelease", "web-admin", "spec: {suspend: true}");
        flux.patch("HelmRelease", "web-admin", "spec: {timeout: 1m}");
        promotion().tag("2").set("web-values.yaml:container", "second").apply().succeeded();
        assertThat(flux.image("web")).isEqualTo(WEB + ":2");

        assertThat(promotion()
                        .set("admin-values.yaml:container", "second")
                        .apply()
                        .failure())
                .contains("web-admin\", which is suspended");

        flux.patch("HelmRelease", "web", "spec: {suspend: true}");
        PromotionRun promotion = promotion().tag("3");
        assertThat(promotion.apply().failure())
                .contains("/web\", which is suspended", "Resume it")
                .doesNotContain("Timed out");
        assertThat(promotion.apply().failure()).contains("/web\", which is suspended");
        assertThat(flux.image("web")).isEqualTo(WEB + ":2");
    }

    @Test
    void waitsForTheReleasesThatReadThePromotedValues() {
        promotion().set("web-values.yaml:container", "second").apply().succeeded();

        assertThat(container("web")).isEqualTo("second");
        assertThat(FluxControllers.requested(flux.get("HelmRelease", "web-admin")))
                .isEmpty();

        assertThat(promotion()
                        .set("admin-values.yaml:container", "Not_Valid")
                        .revertingOnFailure()
                        .apply()
                        .failure())
                .contains("web-admin\", which is not Ready: UpgradeFailed", "It was reverted in Git", "and healthy")
                .doesNotContain("Timed out");
        assertThat(container("web-admin")).isEqualTo("first");
    }

    @Test
    void aReconciliationWaitsForThoseReleasesToo() {
        var reconcile = new ReconcileRun(flux);
        repository.commit(Map.of("apps/web-values.yaml", "container: second\n"));
        reconcile.apply("ks/apps").succeeded();
        assertThat(container("web")).isEqualTo("second");

        flux.patch("HelmRelease", "web", "spec: {suspend: true}");
        repository.commit(Map.of("apps/web-values.yaml", "container: third\n"));
        assertThat(reconcile.apply("ks/apps").failure()).contains("/web\", which is suspended");
    }

    @Test
    void waitsForAReleaseThatSomethingElseAppliesAndFailsIfItMayNotAskIt() {
        flux.create(
                "HelmRelease",
                "other",
                flux.get("HelmRelease", "web").path("spec").toString());
        flux.awaitReady("HelmRelease", "other");
        flux.kubeconfigAllowing("get,list", "helmreleases,helmcharts");
        String kubeconfig = flux.kubeconfigAllowing("get,patch", "kustomizations,gitrepositories");
        var promotion = new PromotionRun(FluxPromotions.target(kubeconfig, flux, "ks/apps"))
                .within(90)
                .set("web-values.yaml:container", "second");

        assertThat(promotion.apply().failure()).contains("must be allowed to patch helmreleases");

        flux.kubeconfigAllowing("patch", "helmreleases");
        promotion.apply().succeeded();
        assertThat(container("other")).isEqualTo("second");
    }
}
