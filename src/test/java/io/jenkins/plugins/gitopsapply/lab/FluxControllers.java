package io.jenkins.plugins.gitopsapply.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.DocumentParser;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.net.Threads;
import io.jenkins.plugins.gitopsapply.plan.Digest;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/**
 * Simulates Flux's controllers and the kubelet for one namespace, since no Pod can run. As source-controller would, it
 * clones with nothing but the GitRepository and its Secret, using the real git and ssh, and reports the real commit.
 */
public final class FluxControllers implements AutoCloseable {
    private static final String CLONE = """
            cd "$(mktemp -d -p "$HOME")"; umask 077
            if [[ $URL == ssh:* ]]; then
              printf %s "$S_identity" >identity; printf '%s\\n' "$S_known_hosts" >known_hosts
              [[ -z $S_password ]] || ssh-keygen -q -p -P "$S_password" -N '' -f identity >/dev/null
              export GIT_SSH_COMMAND="ssh -F none -i $PWD/identity -o IdentitiesOnly=yes -o BatchMode=yes \
                -o StrictHostKeyChecking=yes -o UserKnownHostsFile=$PWD/known_hosts -o GlobalKnownHostsFile=none"
            else
              printf %s "$S_ca_crt" >ca.crt
              export GIT_SSL_CAINFO=$PWD/ca.crt GIT_TERMINAL_PROMPT=0 no_proxy='*'
              login="Bearer $S_bearerToken"
              [[ -n $S_bearerToken ]] || login="Basic $(printf %s "$S_username:$S_password" | base64 -w 0)"
            fi
            git -c "http.extraHeader=Authorization: $login" clone -q --depth 1 --branch "$REF" "$URL" clone
            test -d "clone/$FOLDER"
            git -C clone rev-parse HEAD; realpath clone
            """;

    /** go-git's messages, by those of git and ssh for the same failure. */
    private static final Map<String, String> GO_GIT_MESSAGES = Map.of(
            "could not read Username", "authentication required",
            "returned error: 403", "authorization failed",
            "Permission denied (publickey",
                    "ssh: handshake failed: ssh: unable to authenticate, attempted methods [none publickey], no supported methods remain",
            "Host key verification failed", "ssh: handshake failed: knownhosts: key mismatch");

    private final String namespace;
    private final AtomicBoolean running = new AtomicBoolean(true);
    private final CompletableFuture<Void> loop;

    public FluxControllers(String namespace) {
        this.namespace = namespace;
        this.loop = CompletableFuture.runAsync(this::watch, Threads.workers());
    }

    /** For the benchmark: simulates them in the given namespace until the process is stopped. */
    public static void main(String[] arguments) {
        new FluxControllers(arguments[0]).loop.join();
    }

    private void watch() {
        while (running.get()) {
            JsonNode root = FluxCluster.get(FluxCluster.root(namespace));
            boolean due = !requested(root).equals(Json.text(root, "/status/lastHandledReconcileAt"))
                    || !root.at("/metadata/generation").equals(root.at("/status/conditions/0/observedGeneration"));
            if (due && FluxCluster.get(FluxCluster.source(namespace)).isObject()) {
                reconcile(namespace);
            }
            LockSupport.parkNanos(Duration.ofMillis(150).toNanos());
        }
    }

    /** One round of all controllers. */
    public static void reconcile(String namespace) {
        rollOut(namespace);
        JsonNode root = FluxCluster.get(FluxCluster.root(namespace));
        JsonNode source = FluxCluster.get(FluxCluster.source(namespace));
        Program clone = cloneSource(namespace, source, Json.text(root, "/spec/path"));
        if (clone.exitCode() == 0) {
            String revision =
                    ref(source) + "@sha1:" + clone.output().lines().findFirst().orElseThrow();
            report(FluxCluster.source(namespace), source, "Succeeded", "stored artifact", revision);
            report(FluxCluster.root(namespace), root, "Succeeded", "Applied revision", revision);
        } else {
            report(
                    FluxCluster.source(namespace),
                    source,
                    "GitOperationFailed",
                    cloneFailure(source, clone.errors()),
                    "");
            report(FluxCluster.root(namespace), root, "ArtifactFailed", "Source artifact not found", "");
        }
    }

    private static String ref(JsonNode source) {
        return Json.text(source, source.at("/spec/ref").has("tag") ? "/spec/ref/tag" : "/spec/ref/branch");
    }

    /** Prints the commit, then where the clone is. It fails unless that has the folder. */
    static Program cloneSource(String namespace, JsonNode source, String folder) {
        var environment =
                new HashMap<>(Map.of("URL", Json.text(source, "/spec/url"), "REF", ref(source), "FOLDER", folder));
        FluxCluster.secret(namespace, Json.text(source, "/spec/secretRef/name"))
                .forEach((key, value) -> environment.put("S_" + key.replace('.', '_'), value));
        return Program.run(environment, "", List.of("bash", "-ec", CLONE));
    }

    /** source-controller gives every failed clone the same reason, and only its Git library's messages tell them apart. */
    static String cloneFailure(JsonNode source, String errors) {
        String message = GO_GIT_MESSAGES.entrySet().stream()
                .filter(entry -> errors.contains(entry.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(errors);
        return "failed to checkout and determine revision: unable to clone '" + Json.text(source, "/spec/url") + "': "
                + message;
    }

    /** Applies manifests as kustomize-controller does: under its own name, and labelled as the root Kustomization's. */
    public static void coOwn(String namespace, String manifests) {
        ObjectNode list = Json.object().put("apiVersion", "v1").put("kind", "List");
        for (Document document : DocumentParser.parse(InputText.of("manifests", manifests))) {
            document.tree()
                    .withObject("/metadata/labels")
                    .put("kustomize.toolkit.fluxcd.io/name", namespace)
                    .put("kustomize.toolkit.fluxcd.io/namespace", namespace);
            list.withArrayProperty("items").add(document.tree());
        }
        FluxCluster.kubectl(
                list.toString(),
                "apply",
                "--server-side",
                "--force-conflicts",
                "--field-manager=kustomize-controller",
                "-f",
                "-");
    }

    public static void rollOut(String namespace) {
        for (JsonNode each : FluxCluster.get("apis/apps/v1/namespaces/" + namespace + "/deployments")
                .path("items")) {
            FluxCluster.patch(
                    FluxCluster.deployment(namespace, Json.text(each, "/metadata/name")) + "/status",
                    """
                    status:
                      {observedGeneration: %s, replicas: 1, updatedReplicas: 1, readyReplicas: 1, availableReplicas: 1,
                       conditions: [{type: Available, status: 'True'}, {type: Progressing, status: 'True', reason: NewReplicaSetAvailable}]}
                    """.formatted(each.at("/metadata/generation")));
        }
    }

    /** Answers the object's latest request. Any reason but {@code Succeeded} is a failure. */
    public static void report(String path, String reason, String message, String revision) {
        report(path, FluxCluster.get(path), reason, message, revision);
    }

    private static void report(String path, JsonNode object, String reason, String message, String revision) {
        boolean ready = reason.equals("Succeeded");
        long generation = object.at("/metadata/generation").asLong();
        ObjectNode status = Json.object().put("lastHandledReconcileAt", requested(object));
        status.putArray("conditions").add(condition(object, "Ready", ready ? "True" : "False", reason, message));
        if (ready) {
            status.put("observedGeneration", generation);
        }
        if (Json.text(object, "/kind").equals("Kustomization")) {
            status.put("lastAttemptedRevision", revision).put("lastAppliedRevision", ready ? revision : null);
        } else if (ready) {
            status.set("artifact", artifact(revision));
        }
        FluxCluster.patch(path + "/status", Json.object().set("status", status).toString());
    }

    static ObjectNode condition(JsonNode object, String type, String status, String reason, String message) {
        return Json.object()
                .put("type", type)
                .put("status", status)
                .put("reason", reason)
                .put("message", message)
                .put("observedGeneration", object.at("/metadata/generation").asLong())
                .put("lastTransitionTime", now());
    }

    static ObjectNode artifact(String revision) {
        return Json.object()
                .put("revision", revision)
                .put("digest", "sha256:" + Digest.sha256(revision.getBytes(UTF_8)))
                .put("path", "played")
                .put("url", "http://localhost/played")
                .put("lastUpdateTime", now());
    }

    static String now() {
        return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    }

    public static String requested(JsonNode object) {
        return Json.text(object, "/metadata/annotations/reconcile.fluxcd.io~1requestedAt");
    }

    @Override
    public void close() {
        running.set(false);
        loop.join();
    }
}
