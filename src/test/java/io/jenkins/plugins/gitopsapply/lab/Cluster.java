package io.jenkins.plugins.gitopsapply.lab;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Endpoint;
import io.jenkins.plugins.gitopsapply.net.Http;
import io.jenkins.plugins.gitopsapply.net.HttpReply;
import io.jenkins.plugins.gitopsapply.net.Tls;
import java.time.Duration;
import java.util.Map;
import okhttp3.Request;
import okhttp3.RequestBody;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.Yaml;

/** The lab's Kubernetes API: tests use it to check what a run did, and to act as other writers. */
public final class Cluster {
    private static final Map<String, String> GROUPS = Map.of(
            "applications",
            "apis/argoproj.io/v1alpha1",
            "appprojects",
            "apis/argoproj.io/v1alpha1",
            "applicationsets",
            "apis/argoproj.io/v1alpha1",
            "deployments",
            "apis/apps/v1",
            "replicasets",
            "apis/apps/v1",
            "cronjobs",
            "apis/batch/v1",
            "jobs",
            "apis/batch/v1");

    private Cluster() {}

    public static JsonNode application(String name) {
        return get("applications", "argocd", name);
    }

    public static JsonNode project(String name) {
        return get("appprojects", "argocd", name);
    }

    /** The object, or a missing node. */
    public static JsonNode get(String plural, String namespace, String name) {
        HttpReply reply = send("GET", path(plural, namespace, name), null);
        assertThat(reply.status()).as(reply.text()).isIn(200, 404);
        return reply.successful() ? reply.json() : MissingNode.getInstance();
    }

    /** Waits for the object to exist, and returns it. */
    public static JsonNode await(String plural, String namespace, String name) {
        Lab.await(
                plural + " " + name + " did not appear",
                () -> !get(plural, namespace, name).isMissingNode());
        return get(plural, namespace, name);
    }

    /** A merge patch, given as YAML. The name may end in {@code /status}. */
    public static void patch(String plural, String namespace, String name, String yaml) {
        HttpReply reply = send(
                "PATCH",
                path(plural, namespace, name),
                Http.body("application/merge-patch+json", tree(yaml).toString()));
        assertThat(reply.status()).as(reply.text()).isEqualTo(200);
        awaitArgoCdCache(reply.json());
    }

    /** Creates an object that is given as YAML. */
    public static void create(String plural, String namespace, String yaml) {
        HttpReply reply = send(
                "POST",
                path(plural, namespace, ""),
                Http.body("application/json", tree(yaml).toString()));
        assertThat(reply.status()).as(reply.text()).isEqualTo(201);
        awaitArgoCdCache(reply.json());
    }

    /** Argo CD lists applications from a cache, which on a busy machine can lag behind a write made here. */
    private static void awaitArgoCdCache(JsonNode object) {
        if (!Json.text(object, "/kind").equals("Application")) {
            return;
        }
        JsonNode metadata = object.path("metadata");
        String query = "applications?name=" + Json.text(metadata, "/name") + "&appNamespace="
                + Json.text(metadata, "/namespace");
        Deadline limit = Deadline.after(Duration.ofSeconds(5));
        while (!limit.expired()
                && ManifestRun.call(Lab.setting("CI_TOKEN"), "GET", query, null)
                                .json()
                                .at("/items/0/metadata/resourceVersion")
                                .asLong()
                        < metadata.path("resourceVersion").asLong()) {
            limit.sleep(Duration.ofMillis(50));
        }
    }

    public static void delete(String plural, String namespace, String name) {
        assertThat(send("DELETE", path(plural, namespace, name), null).status()).isIn(200, 202, 404);
    }

    public static String newNamespace(String stem) {
        String name = Lab.unique(stem);
        create("namespaces", "", "{apiVersion: v1, kind: Namespace, metadata: {name: " + name + "}}");
        return name;
    }

    public static JsonNode tree(String yaml) {
        return Json.tree(new Yaml().load(yaml));
    }

    private static String path(String plural, String namespace, String name) {
        return GROUPS.getOrDefault(plural, "api/v1") + (namespace.isEmpty() ? "" : "/namespaces/" + namespace) + "/"
                + plural + (name.isEmpty() ? "" : "/" + name);
    }

    private static HttpReply send(String method, String path, @Nullable RequestBody body) {
        return send(Lab.setting("KUBERNETES"), Lab.setting("KUBERNETES_TOKEN"), method, path, body);
    }

    /** A request to any of the lab's TLS servers. */
    static HttpReply send(String server, String token, String method, String path, @Nullable RequestBody body) {
        var endpoint = new Endpoint(
                server,
                new Tls(Lab.certificate(), false, null, null),
                // Kubernetes names a field manager after the User-Agent, and this writer is not the plugin.
                Map.of("Authorization", "Bearer " + token, "User-Agent", "lab-administrator"),
                null);
        Duration limit = Duration.ofMinutes(1);
        return new Http(endpoint, Deadline.after(limit))
                .send(new Request.Builder().url(endpoint.url() + "/" + path).method(method, body), limit);
    }
}
