package io.jenkins.plugins.gitopsapply.promote.flux;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.FluxControllers;
import io.jenkins.plugins.gitopsapply.lab.FluxNamespace;
import io.jenkins.plugins.gitopsapply.lab.GiteaRepository;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import io.jenkins.plugins.gitopsapply.promote.PromotionRun;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;

@Tag("concurrent")
@ResourceLock(value = FluxCluster.LOCK, mode = ResourceAccessMode.READ)
class FluxReconcileTest {
    private static final String WEB = ConfigRepository.WEB;
    private static final String STAGING = "ks/staging";

    @AutoClose
    private final FluxNamespace flux = new FluxNamespace();

    private final ReconcileRun reconcile = new ReconcileRun(flux);

    private ConfigRepository deploy() {
        ConfigRepository repository = ConfigRepository.withDeployment();
        repository.commit(Map.of("first/job.yaml", ConfigRepository.cronJob("first", "example")));
        flux.follow(repository.url());
        flux.deploy("staging", "staging");
        return repository;
    }

    private static String push(ConfigRepository repository, String tag) {
        return repository.commit(Map.of("staging/kustomization.yaml", ConfigRepository.overlay(tag)));
    }

    private String requested(String kind, String name) {
        return FluxControllers.requested(flux.get(kind, name));
    }

    @Test
    void asksTheSourceThenTheDependencyThenTheObjectAndChecksTheWorkloads() {
        ConfigRepository repository = deploy();
        flux.deploy("z-first", "first");
        flux.patch(
                "Kustomization", "staging", "{metadata: {labels: {team: shop}}, spec: {dependsOn: [{name: z-first}]}}");
        String commit = push(repository, "2");
        var selection = new FluxSelection(List.of(), "team=shop", flux.name());

        RunResult plan = reconcile.run(RunAction.PLAN, selection);
        assertThat(plan.console()).containsSubsequence("reconcile GitRepository", "z-first", "staging");
        assertThat(requested("GitRepository", "config")).isEmpty();

        RunResult result = reconcile.run(RunAction.APPLY, selection);
        assertThat(result.succeeded().digest()).isEqualTo(plan.succeeded().digest());
        assertThat(result.console()).contains("is Ready at main@sha1:" + commit.substring(0, 7) + " and healthy");
        assertThat(flux.image("web")).isEqualTo(WEB + ":2");
        assertThat(Stream.of(
                                requested("GitRepository", "config"),
                                requested("Kustomization", "z-first"),
                                requested("Kustomization", "staging"))
                        .map(Instant::parse))
                .isSorted();

        flux.startOnly(image -> !image.endsWith(":3"));
        push(repository, "3");
        assertThat(reconcile.apply(STAGING).failure())
                .contains("is Ready at", "has exceeded its progress deadline")
                .doesNotContain("Timed out");

        repository.commit(Map.of("first/kustomization.yaml", "resources: [gone.yaml]"));
        assertThat(reconcile.apply(STAGING).failure())
                .contains("z-first\", which is not Ready: BuildFailed")
                .doesNotContain("Timed out");

        flux.patch("Kustomization", "z-first", "spec: {suspend: true}");
        String before = requested("GitRepository", "config");
        assertThat(reconcile.apply(STAGING).failure()).contains("z-first\" is suspended");
        assertThat(requested("GitRepository", "config")).isEqualTo(before);

        flux.patch("Kustomization", "z-first", "spec: {dependsOn: [{name: staging}]}");
        assertThat(reconcile.apply(STAGING).failure()).contains("depends on itself");
    }

    @Test
    void acceptsTheCommitOrALaterOneButNoOther() {
        ConfigRepository repository = deploy();
        String applied = repository.head();
        String skipped = push(repository, "2");
        push(repository, "3");

        reconcile.revision = skipped;
        assertThat(reconcile.waitsWith("cannot be told", STAGING))
                .contains("whether that contains " + skipped.substring(0, 7));

        reconcile.revision = applied;
        reconcile.apply(STAGING).succeeded();

        reconcile.logins = List.of(PromotionRun.login(repository.url()));
        reconcile.revision = skipped.substring(0, 9);
        RunResult later = reconcile.apply(STAGING);
        later.succeeded();
        assertThat(later.everything()).doesNotContain(GiteaRepository.token(), Lab.setting("KUBERNETES_TOKEN"));

        reconcile.revision = "0123456789".repeat(4);
        reconcile.waitsWith("does not contain 0123456", STAGING);

        reconcile.request = false;
        String before = requested("GitRepository", "config");
        String head = push(repository, "4");
        reconcile.revision = head;
        reconcile.waitsWith("has not fetched " + head.substring(0, 7), STAGING);

        reconcile.revision = null;
        reconcile.watcher =
                RunResult.once("has not fetched", () -> flux.patch("GitRepository", "config", "spec: {interval: 2h}"));
        assertThat(reconcile.apply(STAGING).succeeded().changed()).isFalse();
        assertThat(flux.image("web")).isEqualTo(WEB + ":4");
        assertThat(requested("GitRepository", "config")).isEqualTo(before);

        reconcile.logins = List.of();
        assertThat(reconcile.apply(STAGING).console()).contains("Warning: Without access to Git", "and healthy");
    }

    @Test
    void aCommitThatOnlyADependencyOnAnotherBranchHasAppliedDoesNotCount() {
        ConfigRepository repository = deploy();
        repository.gitea().git("branch", "release", "main");
        ObjectNode source = flux.get("GitRepository", "config").path("spec").deepCopy();
        source.putObject("ref").put("branch", "release");
        flux.create("GitRepository", "release", Json.write(source));
        flux.deploy("prod", "first");
        flux.patch("Kustomization", "prod", "spec: {sourceRef: {name: release}, dependsOn: [{name: staging}]}");
        reconcile.revision = push(repository, "2");
        reconcile.apply(STAGING).succeeded();

        assertThat(reconcile.waitsWith("cannot be told", "ks/prod")).contains("/release");
    }

    @Test
    void followsAReleaseFromItsManifestAndChartAndResetsAStalledOne() {
        ConfigRepository repository = FluxPromotions.deployRelease(flux, "Revision");
        String manifest = FluxPromotions.RELEASE.formatted("Revision");
        reconcile.revision = repository.commit(Map.of("apps/web.yaml", manifest + "    image: {tag: '2'}\n"));

        assertThat(reconcile.apply("hr/web").console())
                .contains("is Ready with the chart 1.0.0+" + repository.head().substring(0, 12) + " and healthy");
        assertThat(flux.image("web")).isEqualTo(WEB + ":2");

        reconcile.revision = null;
        flux.patch("HelmRelease", "web/status", """
                status:
                  conditions:
                    - {type: Stalled, status: 'True', reason: RetriesExceeded, message: once, lastTransitionTime: '2026-01-01T00:00:00Z'}
                    - {type: Ready, status: 'False', reason: UpgradeFailed, message: outage, lastTransitionTime: '2026-01-01T00:00:00Z'}
                """);
        assertThat(reconcile.apply("hr/web").failure())
                .contains("is not Ready: UpgradeFailed", "outage", "`reset`")
                .doesNotContain("Timed out");

        reconcile.reset = true;
        reconcile.force = true;
        reconcile.apply("hr/web", "gitrepository/config").succeeded();
        assertThat(Json.text(flux.get("HelmRelease", "web"), "/status/lastHandledForceAt"))
                .isEqualTo(requested("HelmRelease", "web"));
        assertThat(flux.get("GitRepository", "config").at("/metadata/annotations"))
                .hasSize(1);
        assertThat(reconcile.apply("ks/apps").failure()).contains("`force` is only for a HelmRelease");
    }

    @Test
    void findsTheCommitOfAnOciArtifactAndAsksNothingOfAnOciHelmRepository() {
        String sources = "apis/source.toolkit.fluxcd.io/v1/namespaces/" + flux.name() + "/";
        String manifest =
                "{apiVersion: source.toolkit.fluxcd.io/v1, kind: %s, metadata: {name: web}, spec: {interval: 1h, url: 'oci://localhost/web'%s}}";
        FluxCluster.create(sources + "ocirepositories", manifest.formatted("OCIRepository", ""));
        FluxCluster.create(sources + "helmrepositories", manifest.formatted("HelmRepository", ", type: oci"));
        String artifact = sources + "ocirepositories/web";
        String commit = "0123456789".repeat(4);

        reconcile.revision = commit;
        reconcile.watcher = RunResult.once("has not been reconciled", () -> {
            FluxControllers.report(artifact, "Succeeded", "stored artifact", "latest@sha256:" + "ab".repeat(32));
            FluxCluster.patch(
                    artifact + "/status",
                    "status: {artifact: {metadata: {org.opencontainers.image.revision: 'main@sha1:" + commit + "'}}}");
        });
        assertThat(reconcile.apply("OCIRepository/web").console()).contains("is Ready: stored artifact");
        assertThat(reconcile.apply("HelmRepository/web").failure()).contains("has no source that names a commit");

        reconcile.revision = null;
        reconcile.apply("HelmRepository/web").succeeded();
        assertThat(FluxControllers.requested(FluxCluster.get(sources + "helmrepositories/web")))
                .isEmpty();
    }

    @Test
    void waitsForAnObjectThatIsStillToComeWithOnlyItsOwnPermissions() {
        deploy();
        reconcile.kubeconfig = flux.kubeconfigAllowing("get", "kustomizations,gitrepositories,deployments,cronjobs");
        assertThat(reconcile.apply(STAGING).failure()).contains("allowed to patch gitrepositories", "`request`");

        flux.kubeconfigAllowing("patch", "kustomizations,gitrepositories");
        reconcile.watcher = RunResult.once("/later\" does not exist yet", () -> flux.deploy("later", "first"));
        reconcile.apply("ks/later").succeeded();

        flux.patch("Kustomization", "staging", "spec: {dependsOn: [{name: platform, namespace: default}]}");
        assertThat(reconcile.waitsWith("DependencyNotReady", STAGING))
                .contains("\"default/platform\" comes first, but is not reconciled");
    }
}
