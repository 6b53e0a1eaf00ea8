package io.jenkins.plugins.gitopsapply.argocd.kind;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.LabRepository;
import io.jenkins.plugins.gitopsapply.manifest.YamlText;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** Manifests in Argo CD's declarative forms, and what Kubernetes holds of them. Arguments are as in {@link Manifests}. */
public final class Declarations {
    public static final String SECRET = "a-planted-secret";

    /** Starts anywhere, since a lab that is kept may hold an earlier run's clusters. */
    private static final AtomicInteger SERVERS =
            new AtomicInteger(ThreadLocalRandom.current().nextInt(80));

    private Declarations() {}

    public static String secret(String type, String labels, String data) {
        return """
                apiVersion: v1
                kind: Secret
                metadata: {name: any, labels: {argocd.argoproj.io/secret-type: %s, %s}}
                stringData: {%s}
                """.formatted(type, labels, data);
    }

    public static String repository(String url, String data) {
        return secret("repository", "", "url: '" + url + "', " + data);
    }

    public static String template(String url, String data) {
        return secret("repo-creds", "", "url: '" + url + "', " + data);
    }

    public static String cluster(String server, String name, String labels, String config) {
        return secret(
                "cluster",
                labels,
                "server: '%s', name: %s, namespaces: default".formatted(server, name)
                        + (config.isEmpty() ? "" : ", config: '" + config + "'"));
    }

    /** A config that the lab's Kubernetes accepts. */
    public static String login(String token) {
        String authority = Base64.getEncoder().encodeToString(Lab.certificate().getBytes(UTF_8));
        return "{\"bearerToken\": \"%s\", \"tlsClientConfig\": {\"caData\": \"%s\"}}".formatted(token, authority);
    }

    /** Makes a config get its token from a program, and returns that program's settings. */
    public static ObjectNode execLogin(ObjectNode config) {
        String version = "client.authentication.k8s.io/v1beta1";
        ObjectNode credential = Json.object().put("apiVersion", version).put("kind", "ExecCredential");
        credential.putObject("status").set("token", config.remove("bearerToken"));
        ObjectNode exec =
                config.putObject("execProviderConfig").put("command", "echo").put("apiVersion", version);
        exec.putArray("args").add(credential.toString());
        return exec;
    }

    /** A spelling of the lab's Kubernetes URL that no other test uses: its port, with leading zeros. */
    public static String newServer() {
        return Lab.setting("KUBERNETES").replaceFirst(":(\\d+)$", ":" + "0".repeat(SERVERS.incrementAndGet()) + "$1");
    }

    public static String configMap(String name, String key, String value) {
        ObjectNode map = Json.object().put("apiVersion", "v1").put("kind", "ConfigMap");
        map.putObject("metadata").put("name", name);
        map.putObject("data").put(key, value);
        return YamlText.of(map);
    }

    /** An ApplicationSet with one child, NAME-ELEMENT, for each element. Its source need not exist. */
    public static String set(String name, String project, String... elements) {
        String list = Stream.of(elements).map(each -> "{id: " + each + "}").collect(joining(", "));
        return setOf(
                name,
                "list: {elements: [" + list + "]}",
                "project: " + project + ", source: {" + Manifests.nowhere() + "}, " + Manifests.destination("default"));
    }

    public static String setOf(String name, String generator, String template) {
        return Manifests.object(
                "ApplicationSet",
                name,
                "",
                "generators: [{%s}], template: {metadata: {name: '%s-{{id}}'}, spec: {%s}}"
                        .formatted(generator, name, template));
    }

    /** The decoded data, and the name, uid and resourceVersion, of each Secret of Argo CD's that has this URL. */
    public static List<Map<String, String>> stored(String url) {
        return Json.items(Cluster.get("secrets", "argocd", "").path("items"))
                .filter(secret -> secret.at("/metadata/labels").has("argocd.argoproj.io/secret-type"))
                .map(Declarations::decode)
                .filter(data -> url.equals(data.get("url")) || url.equals(data.get("server")))
                .toList();
    }

    /** One value of the Secret with this URL; empty where there is none. */
    public static String stored(String url, String key) {
        return stored(url).stream().map(data -> data.getOrDefault(key, "")).collect(joining(" and "));
    }

    /** Creates a Secret as kubectl would. */
    public static void create(String secret) {
        Cluster.create("secrets", "argocd", secret.replace("name: any", "name: " + Lab.unique("made")));
    }

    public static void overwrite(String url, String data) {
        Cluster.patch("secrets", "argocd", stored(url, "secret"), "stringData: {" + data + "}");
    }

    public static void remove(String url) {
        stored(url).forEach(data -> Cluster.delete("secrets", "argocd", requireNonNull(data.get("secret"))));
    }

    private static Map<String, String> decode(JsonNode secret) {
        var data = new HashMap<>(Map.of("secret", Json.text(secret, "/metadata/name")));
        Stream.of("uid", "resourceVersion").forEach(key -> data.put(key, Json.text(secret, "/metadata/" + key)));
        secret.path("data")
                .properties()
                .forEach(entry -> data.put(
                        entry.getKey(),
                        new String(Base64.getDecoder().decode(entry.getValue().asText()), UTF_8)));
        return data;
    }

    /** A repository that Argo CD can reach. */
    public static String newRepository() {
        var repository = new LabRepository();
        repository.commit(Map.of("README", "text"));
        return repository.url();
    }
}
