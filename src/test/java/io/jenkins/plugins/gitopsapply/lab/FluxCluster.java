package io.jenkins.plugins.gitopsapply.lab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.jenkins.plugins.gitopsapply.net.Http;
import io.jenkins.plugins.gitopsapply.net.HttpReply;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import okhttp3.RequestBody;
import org.jspecify.annotations.Nullable;

/** The cluster that Flux is installed in. Tests share it by namespace, and Flux's CRDs with it. */
public final class FluxCluster {
    /** Held for reading by every test that installs Flux, and for writing by those that change the CRDs. */
    public static final String LOCK = "flux-definitions";

    private FluxCluster() {}

    public static String kubeconfig() {
        return Lab.read("flux-kubeconfig");
    }

    public static String source(String namespace) {
        return "apis/source.toolkit.fluxcd.io/v1/namespaces/" + namespace + "/gitrepositories/" + namespace;
    }

    public static String root(String namespace) {
        return "apis/kustomize.toolkit.fluxcd.io/v1/namespaces/" + namespace + "/kustomizations/" + namespace;
    }

    public static String deployment(String namespace, String name) {
        return "apis/apps/v1/namespaces/" + namespace + "/deployments/" + name;
    }

    /** Makes it look as if another Flux ran here, so that a destroy leaves the CRDs to the other tests. */
    public static void addSecondFlux() {
        create("apis/apps/v1/namespaces/default/deployments", """
                metadata: {generateName: neighbour-, labels: {app.kubernetes.io/part-of: flux}}
                spec:
                  selector: {matchLabels: {app: neighbour}}
                  template: {metadata: {labels: {app: neighbour}}, spec: {containers: [{name: a, image: a}]}}
                """);
    }

    public static boolean hasNamespace(String name) {
        return !get("api/v1/namespaces/" + name).isMissingNode();
    }

    /** The decoded data of a Secret. */
    public static Map<String, String> secret(String namespace, String name) {
        return get("api/v1/namespaces/" + namespace + "/secrets/" + name).path("data").properties().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey,
                        entry -> new String(
                                Base64.getDecoder().decode(entry.getValue().asText()), UTF_8)));
    }

    /** The object, or a missing node. */
    public static JsonNode get(String path) {
        HttpReply reply = send("GET", path, null);
        assertThat(reply.status()).as(reply.text()).isIn(200, 404);
        return reply.successful() ? reply.json() : MissingNode.getInstance();
    }

    /** A merge patch, given as YAML or JSON. */
    public static void patch(String path, String yaml) {
        HttpReply reply = send(
                "PATCH",
                path,
                Http.body("application/merge-patch+json", Cluster.tree(yaml).toString()));
        assertThat(reply.status()).as(reply.text()).isEqualTo(200);
    }

    public static void create(String collection, String yaml) {
        HttpReply reply = send(
                "POST",
                collection,
                Http.body("application/json", Cluster.tree(yaml).toString()));
        assertThat(reply.status()).as(reply.text()).isEqualTo(201);
    }

    public static void delete(String path) {
        assertThat(send("DELETE", path, null).status()).isIn(200, 202, 404);
    }

    public static String kubectl(String input, String... arguments) {
        List<String> command =
                Stream.concat(Stream.of("kubectl"), Stream.of(arguments)).toList();
        return Program.run(Map.of("KUBECONFIG", Lab.setting("FLUX_KUBECONFIG")), input, command)
                .succeeded();
    }

    private static HttpReply send(String method, String path, @Nullable RequestBody body) {
        return Cluster.send(Lab.setting("FLUX_KUBERNETES"), Lab.setting("KUBERNETES_TOKEN"), method, path, body);
    }
}
