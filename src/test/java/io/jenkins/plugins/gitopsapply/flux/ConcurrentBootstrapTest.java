package io.jenkins.plugins.gitopsapply.flux;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.bootstrap.GitFiles;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.FluxControllers;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.lab.SshRepository;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;

/** What others have written, in Git and in the cluster, before the plan and after it. */
@ResourceLock(value = FluxCluster.LOCK, mode = ResourceAccessMode.READ)
class ConcurrentBootstrapTest {
    private final SshRepository repository = new SshRepository();
    private final BootstrapRun flux = new BootstrapRun(repository);
    private final String controller = FluxCluster.deployment(flux.namespace, "source-controller");
    private final String secret = "api/v1/namespaces/" + flux.namespace + "/secrets/flux-system";

    @Test
    void refusesToDropEditsOfTheGeneratedFilesAndShowsThePatchesThatKeepThem() {
        flux.apply().succeeded();
        repository.commitEdit(flux.file("gotk-sync.yaml"), "s/  url: /  verify: {secretRef: {name: keys}}\\n&/");
        repository.commitEdit(
                flux.file("gotk-sync.yaml"), "s/prune: true/prune: false\\n  decryption: {provider: sops}/");
        repository.commitEdit(
                flux.file("gotk-components.yaml"), "s/^        - --storage-adv-addr.*/&\\n        - --concurrent=9/");
        Set<JsonNode> edited = GitFiles.objects(repository.kustomize(flux.file("")));
        String head = repository.head();

        RunResult refused = flux.apply();
        assertThat(refused.failure()).contains("gotk-sync.yaml", "/spec/verify", "/spec/decryption", "--concurrent=9");
        assertThat(repository.head()).isEqualTo(head);

        flux.kustomization = BootstrapRun.kustomization(
                String.join("\n", requireNonNull(refused.report().error()).details()));
        flux.apply().succeeded();
        assertThat(GitFiles.objects(repository.kustomize(flux.file("")))).isEqualTo(edited);

        repository.commitEdit(
                flux.file("gotk-sync.yaml"),
                "$a ---\\n{apiVersion: v1, kind: ConfigMap, metadata: {name: mine, namespace: a}}");
        assertThat(flux.apply().failure()).contains("ConfigMap \"a/mine\"", "a file of its own");
    }

    @Test
    void appliesThePatchesOfTheParentFolderAndTheRootKustomization() {
        flux.kustomization = BootstrapRun.kustomization("""
                patches:
                  - target: {kind: Kustomization}
                    patch: '- {op: add, path: /spec/images, value: [{name: ghcr.io/fluxcd/source-controller, newTag: fixed}]}'
                """);
        repository.commit("main", Map.of(flux.path + "/kustomization.yaml", """
                resources: [%s, apps.yaml]
                configMapGenerator: [{name: other}]
                patches:
                  - {target: {kind: Deployment}, patch: '- {op: replace, path: /spec/replicas, value: 2}'}
                  - {target: {kind: Ingress}, path: absent.yaml, options: {allowNameChange: true}}
                  - patch: '{apiVersion: v1, kind: Service, metadata: {name: web}}'
                """.formatted(flux.namespace)));

        assertThat(flux.apply().succeeded().warnings()).isEmpty();

        JsonNode spec = FluxCluster.get(controller).path("spec");
        assertThat(spec.path("replicas").asInt()).isEqualTo(2);
        assertThat(Json.text(spec, "/template/spec/containers/0/image")).endsWith(":fixed");
    }

    @Test
    void keepsWhatFluxSubstitutedButStillRepairsAnEdit() {
        flux.kustomization = BootstrapRun.kustomization("""
                patches:
                - target: {kind: Kustomization}
                  patch: '- {op: add, path: /spec/postBuild, value: {substitute: {POOL: flux}}}'
                - target: {kind: Deployment, name: source-controller}
                  patch: '- {op: add, path: /spec/template/spec/containers/0/args/-, value: "--pool=${POOL}"}'
                """);
        flux.apply().succeeded();
        FluxControllers.coOwn(
                flux.namespace,
                GitFiles.objects(repository.kustomize(flux.file(""))).stream()
                        .filter(object -> Json.text(object, "/kind").equals("Deployment"))
                        .map(object -> object.toString().replace("${POOL}", "flux"))
                        .collect(joining("\n---\n")));
        FluxControllers.reconcile(flux.namespace);

        RunResult applied = flux.apply();

        assertThat(flux.changes(applied)).isEmpty();
        assertThat(applied.console()).contains("only Flux can apply postBuild");
        assertThat(FluxCluster.get(controller).toString()).contains("--pool=flux");

        FluxCluster.kubectl("", "-n", flux.namespace, "scale", "deployment/source-controller", "--replicas=0");
        assertThat(flux.plan()).containsExactly("update Deployment source-controller");
    }

    @Test
    void keepsTheLoginsOfOtherRegistries() {
        flux.imagePullSecret = "registry";
        flux.apply().succeeded();
        FluxCluster.kubectl(
                "",
                "-n",
                flux.namespace,
                "create",
                "secret",
                "docker-registry",
                "registry",
                "--docker-server=other.example.com",
                "--docker-username=a",
                "--docker-password=b");

        flux.pull = new PullCredentials(true, null, null, null, new GitCredential.Password("robot", "pull-images"));
        assertThat(flux.changes(flux.apply())).containsExactly("update Secret registry");

        assertThat(FluxCluster.secret(flux.namespace, "registry").get(".dockerconfigjson"))
                .contains("other.example.com", "robot");
        assertThat(flux.plan()).isEmpty();
    }

    @Test
    void writesNothingWhenThePlanIsEmptyAndFluxIsUpToDate() {
        flux.applyAndWait().succeeded();
        Supplier<List<JsonNode>> read = () -> Stream.of(
                        FluxCluster.source(flux.namespace), FluxCluster.root(flux.namespace), controller, secret)
                .map(FluxCluster::get)
                .toList();
        List<JsonNode> before = read.get();

        flux.apply().succeeded();
        assertThat(read.get()).isEqualTo(before);
        flux.waits = true;
        flux.apply().succeeded();
        assertThat(read.get()).isEqualTo(before);

        repository.commit("main", Map.of("README", "later"));
        assertThat(flux.run(RunAction.PLAN).console()).contains("reconcile.fluxcd.io/requestedAt");
    }

    @Test
    void pushesAfterUnrelatedCommitsButNotAfterOneThatChangesWhatThePlanRead() {
        repository.commit("main", Map.of("patch.yaml", "- {op: add, path: /spec/replicas, value: 1}"));
        flux.kustomization =
                BootstrapRun.kustomization("patches: [{path: ../../../patch.yaml, target: {kind: Deployment}}]");

        flux.watcher = RunResult.once("Plan:", () -> repository.commitEdit("patch.yaml", "s/1/2/"));
        assertThat(flux.apply().failure()).contains("Someone changed patch.yaml on main");
        flux.watcher = RunResult.once(
                "Plan:", () -> repository.commit("main", Map.of(flux.file("gotk-sync.yaml"), "# Theirs")));
        assertThat(flux.apply().failure()).contains("Someone changed " + flux.file("gotk-sync.yaml"));
        assertThat(repository.git("rev-list", "main")).hasLineCount(3);
        assertThat(FluxCluster.hasNamespace(flux.namespace)).isFalse();

        flux.watcher = RunResult.once("Plan:", () -> repository.commit("main", Map.of("README", "theirs")));
        assertThat(flux.apply().console())
                .contains("Pushed " + repository.head().substring(0, 7));
        assertThat(repository.files("main")).contains("README", flux.file("gotk-components.yaml"));
    }

    @Test
    void masksAPasswordThatWasAddedToTheGeneratedFileByHand() {
        flux.apply().succeeded();
        repository.commitEdit(
                flux.file("gotk-components.yaml"),
                "s/^        env:$/&\\n        - name: PROXY_PASSWORD\\n          value: open-sesame/");

        assertThat(flux.run(RunAction.PLAN).everything())
                .containsPattern("(?m)^- +- name: PROXY_PASSWORD")
                .doesNotContain("open-sesame");
    }

    @Test
    void overwritesOnlyWhatThePlanShowed() {
        flux.apply().succeeded();

        flux.logLevel = "debug";
        flux.watcher = RunResult.once("Plan:", () -> FluxCluster.patch(controller, "spec: {replicas: 0}"));
        assertThat(flux.apply().failure()).contains("source-controller\" was changed after the plan", "spec.replicas");
        assertThat(FluxCluster.get(controller).at("/spec/replicas").asInt()).isZero();

        flux.watcher = RunResult.once("Plan:", () -> FluxCluster.patch(controller, "metadata: {labels: {team: ops}}"));
        flux.apply().succeeded();
        assertThat(FluxCluster.get(controller).toString()).contains("--log-level=debug", "\"team\":\"ops\"");

        flux.logLevel = "info";
        flux.watcher = RunResult.once("Plan:", () -> FluxCluster.delete(controller));
        assertThat(flux.apply().failure()).contains("was deleted after the plan");
    }

    @Test
    void leavesAloneWhatWasCreatedOrRotatedAfterThePlan() {
        flux.apply().succeeded();
        flux.credential = new GitCredential.SshKey("", SshRepository.newKey("-t ed25519 -N ''"), "");
        flux.watcher = RunResult.once("Plan:", () -> FluxCluster.patch(secret, "stringData: {identity: theirs}"));
        assertThat(flux.apply().failure()).contains("flux-system\" was changed after the plan");
        assertThat(FluxCluster.secret(flux.namespace, "flux-system")).containsEntry("identity", "theirs");

        String maps = "api/v1/namespaces/" + flux.namespace + "/configmaps";
        repository.commit(
                "main",
                Map.of(
                        flux.file("own.yaml"),
                        "{apiVersion: v1, kind: ConfigMap, metadata: {name: own, namespace: " + flux.namespace
                                + "}, data: {by: us}}"));
        flux.kustomization = "resources: [gotk-components.yaml, gotk-sync.yaml, own.yaml]";
        flux.watcher =
                RunResult.once("Plan:", () -> FluxCluster.create(maps, "{metadata: {name: own}, data: {by: them}}"));
        assertThat(flux.apply().failure()).contains("own\" was created after the plan");
        assertThat(Json.text(FluxCluster.get(maps + "/own"), "/data/by")).isEqualTo("them");
    }
}
