package io.jenkins.plugins.gitopsapply.lab;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.kube.Conditions;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.DocumentParser;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.net.Threads;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A namespace of the Flux cluster, in which Kustomizations and HelmReleases deploy from Git until it is closed. */
public final class FluxNamespace implements AutoCloseable {
    static final String KUSTOMIZATIONS = "kustomize.toolkit.fluxcd.io/v1/kustomizations";
    static final String RELEASES = "helm.toolkit.fluxcd.io/v2/helmreleases";
    static final String REPOSITORIES = "source.toolkit.fluxcd.io/v1/gitrepositories";
    static final String CHARTS = "source.toolkit.fluxcd.io/v1/helmcharts";
    private static final String DEPLOYMENTS = "apps/v1/deployments";
    private static final Map<String, String> KINDS = Map.of(
            "Kustomization",
            KUSTOMIZATIONS,
            "HelmRelease",
            RELEASES,
            "GitRepository",
            REPOSITORIES,
            "HelmChart",
            CHARTS,
            "Deployment",
            DEPLOYMENTS);

    private final String name = Lab.unique("shop");
    private final FluxReconcilers reconcilers = new FluxReconcilers(this);
    private final AtomicBoolean open = new AtomicBoolean(true);
    private final CompletableFuture<Void> loop;
    private volatile Predicate<String> starts = image -> true;
    private volatile boolean running = true;

    public FluxNamespace() {
        installDefinitions();
        FluxCluster.create("api/v1/namespaces", "{metadata: {name: " + name + "}}");
        loop = CompletableFuture.runAsync(this::run, Threads.workers());
    }

    /** Only those that are missing, so that the ones of a bootstrap stay as it made them. */
    private static synchronized void installDefinitions() {
        String path = "apis/apiextensions.k8s.io/v1/customresourcedefinitions";
        if (Stream.of(KUSTOMIZATIONS, RELEASES, CHARTS)
                .allMatch(kind -> FluxCluster.get("apis/" + kind).isObject())) {
            return;
        }
        String manifests = Program.run(
                        "",
                        "flux",
                        "install",
                        "--export",
                        "--components=source-controller,kustomize-controller,helm-controller")
                .succeeded();
        for (Document document : DocumentParser.parse(InputText.of("flux", manifests))) {
            String own = path + "/" + Json.text(document.tree(), "/metadata/name");
            if (Json.text(document.tree(), "/kind").equals("CustomResourceDefinition")
                    && FluxCluster.get(own).isMissingNode()) {
                FluxCluster.kubectl(document.tree().toString(), "apply", "--server-side", "-f", "-");
                Lab.await(own + " was not established", () -> Conditions.holds(FluxCluster.get(own), "Established"));
            }
        }
    }

    public String name() {
        return name;
    }

    String path(String collection) {
        return "apis/" + collection.replaceFirst("/(?=\\w+$)", "/namespaces/" + name + "/");
    }

    List<ObjectNode> list(String collection) {
        return Json.objects(FluxCluster.get(path(collection)).path("items"));
    }

    private String collection(String kind) {
        return requireNonNull(KINDS.get(kind));
    }

    public JsonNode get(String kind, String object) {
        return FluxCluster.get(path(collection(kind)) + "/" + object);
    }

    /** The name may end in {@code /status}. */
    public void patch(String kind, String object, String yaml) {
        FluxCluster.patch(path(collection(kind)) + "/" + object, yaml);
    }

    public void create(String kind, String object, String spec) {
        String apiVersion = collection(kind).replaceFirst("/\\w+$", "");
        FluxCluster.create(
                path(collection(kind)),
                "{apiVersion: %s, kind: %s, metadata: {name: %s}, spec: %s}".formatted(apiVersion, kind, object, spec));
    }

    /** Adds the GitRepository {@code config}, with a login to the lab's Gitea. */
    public void follow(String url) {
        FluxCluster.create(
                "api/v1/namespaces/" + name + "/secrets",
                Json.write(Map.of(
                        "metadata", Map.of("name", "git"),
                        "stringData",
                                Map.of(
                                        "username",
                                        GiteaRepository.USER,
                                        "password",
                                        GiteaRepository.token(),
                                        "ca.crt",
                                        Lab.certificate()))));
        create(
                "GitRepository",
                "config",
                "{interval: 1h, url: '" + url + "', ref: {branch: main}, secretRef: {name: git}}");
    }

    /** Adds a Kustomization of that source, and waits until it is Ready. */
    public void deploy(String object, String folder) {
        create(
                "Kustomization",
                object,
                "{interval: 1h, prune: false, targetNamespace: %s, path: '%s', sourceRef: {kind: GitRepository, name: config}}"
                        .formatted(name, folder));
        awaitReady("Kustomization", object);
    }

    public void awaitReady(String kind, String object) {
        Lab.await(
                kind + " " + object + " did not become Ready",
                () -> loop.isDone() || Conditions.holds(get(kind, object), "Ready"));
        loop.getNow(null);
    }

    /** Lets the service account {@code ci} use more verbs here, and returns a kubeconfig with its token. */
    public String kubeconfigAllowing(String verbs, String resources) {
        String role = Lab.unique("role");
        if (FluxCluster.get("api/v1/namespaces/" + name + "/serviceaccounts/ci").isMissingNode()) {
            FluxCluster.create("api/v1/namespaces/" + name + "/serviceaccounts", "metadata: {name: ci}");
        }
        FluxCluster.kubectl("", "-n", name, "create", "role", role, "--verb=" + verbs, "--resource=" + resources);
        FluxCluster.kubectl(
                "", "-n", name, "create", "rolebinding", role, "--role=" + role, "--serviceaccount=" + name + ":ci");
        String token =
                FluxCluster.kubectl("", "-n", name, "create", "token", "ci").strip();
        return FluxCluster.kubeconfig().replace(Lab.setting("KUBERNETES_TOKEN"), token);
    }

    /** A Deployment with any other image exceeds its progress deadline. */
    public void startOnly(Predicate<String> images) {
        starts = images;
    }

    /** While they are stopped, a test may write statuses itself. */
    public synchronized void setControllersRunning(boolean value) {
        running = value;
    }

    public String image(String deployment) {
        return image(get("Deployment", deployment));
    }

    private static String image(JsonNode deployment) {
        return Json.text(deployment, "/spec/template/spec/containers/0/image");
    }

    private void run() {
        while (open.get()) {
            step();
            LockSupport.parkNanos(Duration.ofMillis(150).toNanos());
        }
    }

    private synchronized void step() {
        if (running) {
            reconcilers.run();
            list(DEPLOYMENTS).stream()
                    .filter(each -> !each.at("/metadata/generation").equals(each.at("/status/observedGeneration")))
                    .forEach(this::rollOut);
        }
    }

    private void rollOut(JsonNode deployment) {
        boolean started = starts.test(image(deployment));
        patch("Deployment", Json.text(deployment, "/metadata/name") + "/status", """
                status:
                  {observedGeneration: %s, replicas: %d, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1,
                   conditions: [{type: Available, status: 'True'}, {type: Progressing, status: '%s', reason: %s}]}
                """.formatted(
                        deployment.at("/metadata/generation"),
                        started ? 1 : 2,
                        started ? "True" : "False",
                        started ? "NewReplicaSetAvailable" : "ProgressDeadlineExceeded"));
    }

    /** The tests that destroy Flux would find these objects. */
    @Override
    public void close() {
        open.set(false);
        loop.join();
        KINDS.values().forEach(collection -> FluxCluster.delete(path(collection)));
        FluxCluster.delete("api/v1/namespaces/" + name);
    }
}
