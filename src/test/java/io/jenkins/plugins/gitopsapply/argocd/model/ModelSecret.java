package io.jenkins.plugins.gitopsapply.argocd.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.kind.Declarations;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** A cluster, a repository or a credential template. */
final class ModelSecret extends ModelObject {
    private final String type;
    private final String route;
    private final String listedUrl;
    private final Function<Declaration, Map<String, String>> values;

    private ModelSecret(
            String kind,
            String url,
            String type,
            String route,
            String listedUrl,
            Function<Declaration, Map<String, String>> values) {
        super(kind, url);
        this.type = type;
        this.route = route;
        this.listedUrl = listedUrl;
        this.values = values;
    }

    static ModelObject openRepository() {
        return repositoryAt(Declarations.newRepository(), declaration -> Map.of("name", mark(declaration)));
    }

    static ModelObject repositoryWithPassword(String url) {
        return repositoryAt(
                url,
                declaration -> Map.of(
                        "type", "helm", "name", mark(declaration), "username", "ci", "password", secret(declaration)));
    }

    private static ModelObject repositoryAt(String url, Function<Declaration, Map<String, String>> values) {
        return new ModelSecret("Repository", url, "repository", "repositories", "/repo", values);
    }

    static ModelObject credentialTemplate() {
        return new ModelSecret(
                "RepositoryCredentials",
                Lab.setting("GIT") + "/" + Lab.unique("model") + "/",
                "repo-creds",
                "repocreds",
                "/url",
                declaration -> Map.of("username", mark(declaration), "password", secret(declaration)));
    }

    /** The lab has one token to give, so what changes unseen is a comment in the CA's file. */
    static ModelObject managedCluster() {
        String name = Lab.unique("model");
        return new ModelSecret("Cluster", Declarations.newServer(), "cluster", "clusters", "/server", declaration -> {
            ObjectNode config = Json.object().put("bearerToken", Lab.setting("KUBERNETES_TOKEN"));
            config.putObject("tlsClientConfig").put("caData", authority(declaration));
            return Map.of("name", mark(declaration) + name, "namespaces", "default", "config", config.toString());
        });
    }

    private static String authority(Declaration declaration) {
        return Base64.getEncoder().encodeToString((Lab.certificate() + secret(declaration)).getBytes(UTF_8));
    }

    private String data(Map<String, String> entries) {
        return entries.entrySet().stream()
                .map(entry -> entry.getKey() + ": '" + entry.getValue() + "'")
                .collect(joining(", ", (is("Cluster") ? "server" : "url") + ": '" + name + "', ", ""));
    }

    @Override
    String manifest(Declaration declaration, List<ModelObject> children) {
        return Declarations.secret(type, "", data(values.apply(declaration)));
    }

    @Override
    List<String> marks(Declaration declaration) {
        return is("Cluster")
                ? List.of(mark(declaration), authority(declaration))
                : List.copyOf(values.apply(declaration).values());
    }

    @Override
    StoredObject read() {
        List<Map<String, String>> secrets = Declarations.stored(name);
        assertThat(secrets).as("the Secrets of %s", this).hasSizeLessThan(2);
        return secrets.stream()
                .map(data -> StoredObject.of(
                        Cluster.get("secrets", "argocd", requireNonNull(data.get("secret"))), new TreeMap<>(data)))
                .findFirst()
                .orElse(StoredObject.ABSENT);
    }

    @Override
    void writeByHand(Declaration declaration) {
        var entries = new TreeMap<>(values.apply(declaration));
        if (read().exists()) {
            // A cluster's config that is replaced by another working one cannot be seen through Argo CD.
            entries.remove("config");
            Declarations.overwrite(name, data(entries));
        } else {
            Declarations.create(manifest(declaration));
        }
        Lab.await(
                this + " is not listed",
                () -> listed(route, listedUrl).toString().contains(mark(declaration)));
    }

    @Override
    void deleteByHand() {
        Declarations.remove(name);
        Lab.await(this + " is still listed", () -> listed(route, listedUrl).isMissingNode());
    }
}
