package io.jenkins.plugins.gitopsapply.flux;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.FluxControllers;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.lab.SshRepository;
import io.jenkins.plugins.gitopsapply.net.Threads;
import io.jenkins.plugins.gitopsapply.plan.FieldChange;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;

@ResourceLock(value = FluxCluster.LOCK, mode = ResourceAccessMode.READ)
class BootstrapTest {
    private final SshRepository repository = new SshRepository();
    private final BootstrapRun flux = new BootstrapRun(repository);

    @Test
    void bootstrapsAnEmptyRepositoryOverSshAndThenHasNothingToDo() {
        String key = SshRepository.newKey("-t ed25519 -a 2 -N open-sesame");
        flux.credential = new GitCredential.SshKey("ignored", key, "open-sesame");
        flux.knownHosts = "";

        RunResult plan = flux.run(RunAction.PLAN);
        assertThat(flux.changes(plan))
                .contains(
                        "create Branch main",
                        "create File gotk-sync.yaml",
                        "create Deployment source-controller",
                        "create Secret flux-system");
        assertThat(repository.refs()).isEmpty();
        assertThat(FluxCluster.hasNamespace(flux.namespace)).isFalse();

        RunResult applied = flux.applyAndWait();
        assertThat(applied.succeeded().waits())
                .hasSize(4)
                .last()
                .extracting(Progress::summary)
                .isEqualTo("is Ready at main@sha1:" + repository.head().substring(0, 7));
        assertThat(applied.console())
                .contains("on first use: ssh-ed25519 SHA256:", "The credential that pushes is stored in the cluster")
                .containsPattern("(?s)\\+ create \\d+ objects: .*Deployment \\(2\\).*Created \\d+ objects")
                .doesNotContain("create Deployment", "Created Deployment");
        assertThat(plan.everything() + applied.everything())
                .doesNotContain(
                        "open-sesame",
                        key.lines().toList().get(2),
                        Base64.getEncoder().encodeToString(key.getBytes(UTF_8)).substring(80, 140));
        assertThat(repository.git("log", "--format=%B", "main").strip())
                .isEqualTo("Set up Flux " + flux.version + " in ./clusters/prod\n\n[ci skip]");
        assertThat(Json.text(FluxCluster.get(FluxCluster.source(flux.namespace)), "/spec/url"))
                .startsWith("ssh://deploy@127.0.0.1:");
        assertThat(FluxCluster.secret(flux.namespace, "flux-system").get("known_hosts"))
                .hasLineCount(3)
                .startsWith("[127.0.0.1]:");
        assertThat(FluxCluster.get(FluxCluster.root(flux.namespace))
                        .at("/metadata/managedFields/0")
                        .toString())
                .contains("\"manager\":\"flux\",\"operation\":\"Apply\"");

        String requested = FluxControllers.requested(FluxCluster.get(FluxCluster.root(flux.namespace)));
        RunResult again = flux.applyAndWait();
        assertThat(flux.changes(again)).isEmpty();
        assertThat(FluxControllers.requested(FluxCluster.get(FluxCluster.root(flux.namespace))))
                .isEqualTo(requested);
        assertThat(again.console()).doesNotContain("first use");
    }

    @Test
    void findsAndRepairsDriftWhateverTheStatusSays() {
        flux.applyAndWait().succeeded();
        String head = repository.head();
        FluxCluster.delete(FluxCluster.deployment(flux.namespace, "source-controller"));
        FluxCluster.patch(
                FluxCluster.deployment(flux.namespace, "kustomize-controller"),
                "{metadata: {labels: {team: ops}}, spec: {replicas: 0}}");

        RunResult plan = flux.run(RunAction.PLAN);
        assertThat(flux.changes(plan))
                .containsExactly("create Deployment source-controller", "update Deployment kustomize-controller");
        assertThat(plan.report().effective().get(1).fields())
                .extracting(FieldChange::path)
                .containsExactly("/spec/replicas");

        flux.expectPlan = plan.report().digest();
        flux.logLevel = "debug";
        assertThat(flux.apply().failure()).contains("no longer the one that was approved");
        flux.logLevel = "info";
        flux.applyAndWait().succeeded();

        assertThat(FluxCluster.get(FluxCluster.deployment(flux.namespace, "kustomize-controller"))
                        .at("/metadata/labels/team")
                        .asText())
                .isEqualTo("ops");
        assertThat(flux.plan()).isEmpty();
        assertThat(repository.head()).isEqualTo(head);
    }

    @Test
    void keepsTheUsersKustomizationAndAppliesItsPatchesFromTheStart() {
        String own = BootstrapRun.kustomization("""
                # Decrypt with age.
                patches:
                  - target: {kind: Kustomization}
                    patch: '- {op: add, path: /spec/decryption, value: {provider: sops}}'
                  - path: ../../../patches/proxy.yaml
                    target: {kind: Deployment}
                """).replace("\n", "\r\n");
        repository.commit(
                "main",
                Map.of(
                        flux.file("kustomization.yaml"),
                        own,
                        flux.file("gotk-components.yaml"),
                        "",
                        "patches/proxy.yaml",
                        "{kind: Deployment, metadata: {name: all}, spec: {template: {spec: {containers: [{name: manager, env: [{name: NO_PROXY, value: .svc}]}]}}}}"));

        flux.apply().succeeded();

        JsonNode root = FluxCluster.get(FluxCluster.root(flux.namespace));
        JsonNode controller = FluxCluster.get(FluxCluster.deployment(flux.namespace, "source-controller"));
        assertThat(Json.text(root, "/spec/decryption/provider")).isEqualTo("sops");
        assertThat(Json.text(controller, "/spec/template/spec/containers/0/env/0/name"))
                .isEqualTo("NO_PROXY");
        assertThat(root.at("/metadata/generation").asInt()).isOne();
        assertThat(repository.file(flux.file("kustomization.yaml"))).isEqualTo(own);
        assertThat(flux.plan()).isEmpty();
    }

    @Test
    void appliesAnOverrideTwiceWithOneCommitAndShowsALaterChangeInGitAndTheCluster() {
        flux.kustomization =
                BootstrapRun.kustomization("images: [{name: ghcr.io/fluxcd/source-controller, newTag: patched}]\n");
        flux.apply().succeeded();
        flux.apply().succeeded();

        assertThat(repository.git("rev-list", "main")).hasLineCount(1);
        assertThat(repository.file(flux.file("kustomization.yaml"))).isEqualTo(flux.kustomization);
        assertThat(repository.file(flux.file("gotk-components.yaml"))).contains("kind: Deployment");

        flux.logLevel = "debug";
        RunResult changed = flux.apply();
        assertThat(flux.changes(changed))
                .containsExactly(
                        "update File gotk-components.yaml",
                        "update Deployment source-controller",
                        "update Deployment kustomize-controller");
        assertThat(changed.report().effective())
                .allSatisfy(change -> assertThat(change.diff()).containsPattern("(?m)^\\+ +- --log-level=debug"));

        repository.commitEdit(flux.file("gotk-components.yaml"), "s/" + flux.version + "/v2.8.1/");
        flux.apply().succeeded();
        flux.kustomization = BootstrapRun.kustomization("");
        flux.apply().succeeded();
        assertThat(repository
                        .git("log", "--author=Flux", "-3", "--format=%s", "main")
                        .lines())
                .containsExactly(
                        "Patch Flux " + flux.version + " in ./clusters/prod",
                        "Upgrade Flux from v2.8.1 to " + flux.version + " in ./clusters/prod",
                        "Change the settings of Flux " + flux.version + " in ./clusters/prod");
    }

    @Test
    void installsAShardWithTheComponentOfItsParentFolder() {
        repository.commit(
                "main",
                Map.of(
                        flux.file("kustomization.yaml"),
                        "resources: [gotk-components.yaml, gotk-sync.yaml, shard]\n",
                        flux.file("shard/kustomization.yaml"),
                        """
        resources: [../gotk-components.yaml]
        nameSuffix: -b
        patches:
          - target: {kind: 'Namespace|Custom.*|Cluster.*|ServiceAccount|NetworkPolicy|ResourceQuota'}
            patch: '{apiVersion: v1, kind: any, metadata: {name: any}, $patch: delete}'
        """,
                        flux.path + "/kustomization.yaml",
                        "{resources: [" + flux.namespace + "], components: [../../large]}",
                        "large/kustomization.yaml",
                        """
        kind: Component
        patches: [{target: {kind: Deployment, name: kustomize-controller}, patch: '- {op: replace, path: /spec/replicas, value: 2}'}]
        """));

        assertThat(flux.changes(flux.apply())).contains("create Service source-controller-b");

        assertThat(Stream.of("kustomize-controller", "kustomize-controller-b", "source-controller-b")
                        .map(name -> FluxCluster.get(FluxCluster.deployment(flux.namespace, name))
                                .at("/spec/replicas")
                                .asInt()))
                .containsExactly(2, 2, 1);
    }

    @Test
    void warnsOfEachPatchAndImageThatMatchesNothing() {
        flux.kustomization = BootstrapRun.kustomization("""
                patches:
                  - {target: {name: helm-controler}, patch: '- {op: add, path: /spec/replicas, value: 2}'}
                  - {target: {kind: Deploy}, patch: '{kind: Deployment, metadata: {name: all}, spec: {replicas: 2}}'}
                  - {target: {kind: Deployment}, patch: '- {op: add, path: /spec/replicas, value: 2}'}
                images: [{name: fluxcd/source-controller, newTag: a}, {name: ghcr.io/fluxcd/source-controller, newTag: a}]
                """);

        assertThat(flux.run(RunAction.PLAN).succeeded().warnings())
                .map(warning -> warning.replace(flux.file(""), ""))
                .containsExactly(
                        "kustomization.yaml:3: this patch matches no object. Check its target.",
                        "kustomization.yaml:4: this patch matches no object. Check its target.",
                        "kustomization.yaml:6: no container has the image fluxcd/source-controller. Check its name.");
    }

    @Test
    void masksAPasswordInTheDiffOfAPatch() {
        flux.kustomization = BootstrapRun.kustomization("""
                patches:
                  - target: {kind: Deployment}
                    patch: |
                      - op: add
                        path: /spec/template/spec/containers/0/env/-
                        value: {name: PROXY_PASSWORD, value: open-sesame}
                """);

        RunResult plan = flux.run(RunAction.PLAN);

        assertThat(flux.changes(plan)).contains("create File kustomization.yaml");
        assertThat(plan.everything()).contains("PROXY_PASSWORD").doesNotContain("open-sesame");
    }

    @Test
    void landsTenClustersPushedToOneEmptyBranchAtOnce() {
        var planned = new CountDownLatch(10);
        List<BootstrapRun> clusters =
                Stream.generate(() -> new BootstrapRun(repository)).limit(10).toList();
        for (BootstrapRun cluster : clusters) {
            cluster.path = "clusters/" + cluster.namespace;
            cluster.watcher = RunResult.once("Plan:", () -> {
                planned.countDown();
                Lab.await("not all made a plan", () -> planned.getCount() == 0);
            });
        }

        clusters.stream()
                .map(cluster -> CompletableFuture.supplyAsync(cluster::apply, Threads.workers()))
                .toList()
                .forEach(run -> run.join().succeeded());

        assertThat(repository.files("main"))
                .hasSize(30)
                .containsAll(clusters.stream()
                        .map(cluster -> cluster.file("gotk-sync.yaml"))
                        .toList());
        assertThat(repository.git("rev-list", "main")).hasLineCount(10);
    }

    @Test
    void listsManifestsThatAreAlreadyInTheFolderAndSaysThatTheBranchIsNew() {
        repository.git("symbolic-ref", "HEAD", "refs/heads/master");
        repository.commit(
                "master",
                Map.of(
                        flux.file("more/settings.yaml"),
                        "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: " + flux.namespace
                                + "}}",
                        flux.file("README.md"),
                        "Ours"));

        RunResult applied = flux.apply();

        assertThat(flux.changes(applied)).contains("create Branch main", "create ConfigMap settings");
        assertThat(applied.console()).contains("It starts from master.");
        assertThat(repository.file(flux.file("kustomization.yaml")))
                .endsWith("- gotk-sync.yaml\n- more/settings.yaml\n");
    }
}
