package io.jenkins.plugins.gitopsapply.promote.argocd;

import static io.jenkins.plugins.gitopsapply.promote.ConfigRepository.WEB;
import static io.jenkins.plugins.gitopsapply.promote.ConfigRepository.WORKER;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import io.jenkins.plugins.gitopsapply.promote.DeployedApplication;
import io.jenkins.plugins.gitopsapply.promote.PromotionRun;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** {@code from} leaves no image on its old version without failing. */
class FromTest {
    private final ConfigRepository repository = new ConfigRepository(Map.of(
            "chart/Chart.yaml", "{apiVersion: v2, name: web, version: 1.0.0}\n",
            "chart/templates/web.yaml", ConfigRepository.template(WEB + ":{{ .Values.version }}"),
            "chart/templates/worker.yaml",
                    ConfigRepository.template("{{ .Values.worker.image }}").replace("name: web", "name: worker"),
            "chart/templates/hook.yaml",
                    ConfigRepository.template("{{ .Values.migration.image }}")
                            .replace("name: web", "name: migration, annotations: {argocd.argoproj.io/hook: PreSync} "),
            "chart/staging.yaml", values(2),
            "chart/prod.yaml", values(1)));

    private static String values(int version) {
        return "version: \"%1$d\"\nworker:\n  image: %2$s:%1$d\nmigration:\n  image: %3$s-migration:%1$d\n"
                .formatted(version, WORKER, WEB);
    }

    private DeployedApplication deploy(String environment) {
        return DeployedApplication.of(
                "source: {repoURL: '%s', path: chart, targetRevision: main, helm: {valueFiles: [%s.yaml]}}"
                        .formatted(repository.url(), environment),
                false);
    }

    @Test
    void takesAHooksImageAndRefusesOneThatOnlyATemplateNames() {
        DeployedApplication staging = deploy("staging");
        DeployedApplication prod = deploy("prod");

        // A hook that has not run with its new image, and a last sync that ran no hook.
        repository.commit(Map.of("chart/staging.yaml", values(2).replace("migration:2", "migration:3")));
        ManifestRun.asAdmin(
                "POST",
                "applications/" + staging.name() + "/sync",
                "{\"resources\": [{\"group\": \"batch\", \"kind\": \"CronJob\", \"name\": \"web\"}]}");
        Lab.await(
                "the sync never ended",
                () -> !new ApplicationState(Cluster.application(staging.name()))
                        .operation()
                        .busy());

        assertThat(PromotionRun.to(prod).from(staging).apply().failure())
                .contains(
                        "It runs " + WEB + ":1 and",
                        "runs " + WEB + ":2, but no value in its files names that image",
                        "`set`");
        assertThat(repository.log()).hasSize(2);

        assertThat(PromotionRun.to(prod)
                        .from(staging)
                        .set("prod.yaml:version", "3")
                        .apply()
                        .failure())
                .contains("but it runs " + WEB + ":3, and `from` ran " + WEB + ":2");

        PromotionRun.to(prod)
                .from(staging)
                .set("prod.yaml:version", "2")
                .apply()
                .succeeded();
        assertThat(repository.file("chart/prod.yaml")).isEqualTo(values(2));
        assertThat(prod.image()).isEqualTo(WEB + ":2");
    }
}
