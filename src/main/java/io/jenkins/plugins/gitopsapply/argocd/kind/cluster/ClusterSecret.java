package io.jenkins.plugins.gitopsapply.argocd.kind.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.check.MetadataCheck;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.kind.DeclarativeSecret;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.kind.ResourceMetadata;
import io.jenkins.plugins.gitopsapply.argocd.schema.SchemaType;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.argocd.schema.TypeCheck;
import io.jenkins.plugins.gitopsapply.kube.KubeConnection;
import io.jenkins.plugins.gitopsapply.kube.KubeLogin;
import io.jenkins.plugins.gitopsapply.kube.Kubeconfig;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.manifest.Variables;
import io.jenkins.plugins.gitopsapply.net.Tls;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads and writes a cluster's Secret. In place of {@code server} and {@code config}, it may hold a {@code kubeconfig}. */
final class ClusterSecret {
    static final String LABEL = "cluster";
    static final String TYPE = "v1alpha1Cluster";

    private static final List<String> PLAIN = List.of("name", "project", "shard", "clusterResources");
    private static final List<String> OTHERS = List.of("server", "namespaces", "config", "kubeconfig", "context");

    private ClusterSecret() {}

    static Optional<Document> read(Document manifest, PlanningContext planning) {
        var secret = new DeclarativeSecret(manifest, planning);
        SchemaType type = planning.schema().manifest(TYPE);
        secret.allow(Stream.concat(PLAIN.stream(), OTHERS.stream()).toList());
        ObjectNode spec = secret.typed(PLAIN, planning.schema().type(TYPE));
        Stream.of(secret.text("namespaces").split(",", -1))
                .map(String::strip)
                .filter(namespace -> !namespace.isEmpty())
                .forEach(spec.putArray("namespaces")::add);
        String source = secret.has("kubeconfig") ? "kubeconfig" : "server";
        Optional<String> server =
                secret.has("kubeconfig") ? fromKubeconfig(secret, spec, planning) : fromConfig(secret, spec);
        new TypeCheck(manifest, planning.server().product(), planning.problems()).check(type, "metadata");
        new MetadataCheck(manifest, planning.problems()).checkLabelsAndAnnotations();
        return server.map(url -> url.replaceFirst("/+$", "")).map(url -> {
            if (spec.path("name").asText().isEmpty()) {
                spec.put("name", url);
            }
            Document cluster = secret.object(ClusterKind.NAME, source, url, spec);
            ObjectNode metadata = cluster.tree().withObjectProperty("metadata");
            metadata.setAll(SpecNormalizer.withoutZeros(manifest.tree().path("metadata"))
                    .retain("labels", "annotations"));
            metadata.withObjectProperty("labels").remove(DeclarativeSecret.LABEL);
            metadata.withObjectProperty("annotations").remove(List.of("managed-by", ClusterFingerprints.ANNOTATION));
            if (!planning.destroys()) {
                Document config =
                        manifest.part(secret.pointer(secret.has("config") ? "config" : source), cluster.tree());
                new TypeCheck(config, planning.server().product(), planning.problems()).check(type, "spec");
            }
            return cluster;
        });
    }

    private static Optional<String> fromConfig(DeclarativeSecret secret, ObjectNode spec) {
        if (secret.has("config") && secret.json("config") instanceof ObjectNode config) {
            spec.set("config", config);
        } else if (secret.has("config") && !Variables.lacksValue(secret.text("config"))) {
            secret.problem(secret.pointer("config"), "is not a JSON object. Check its quotes and commas.");
        }
        return secret.url("server");
    }

    private static Optional<String> fromKubeconfig(
            DeclarativeSecret secret, ObjectNode spec, PlanningContext planning) {
        if (secret.has("config")) {
            secret.problem(secret.pointer("config"), "cannot be used together with kubeconfig. Keep one.");
        }
        if (Variables.lacksValue(secret.text("kubeconfig"))) {
            return secret.has("server") ? secret.url("server") : Optional.of(Variables.NO_VALUE);
        }
        try {
            String context = secret.has("context") ? secret.text("context") : null;
            KubeConnection cluster = new Kubeconfig(
                            List.of(InputText.of("kubeconfig", secret.text("kubeconfig"))), context, null, null)
                    .connection();
            if (!cluster.endpoint().listHeaders().isEmpty()) {
                throw Failure.invalid(
                        "it impersonates a user, and Argo CD would use its credentials without that limit.", "");
            }
            spec.set(
                    "config",
                    config(
                            cluster.endpoint().tls(),
                            cluster.login().identity(planning.context().deadline())));
            // Argo CD may reach the cluster under another address than the kubeconfig's user does.
            return secret.has("server")
                    ? secret.url("server")
                    : Optional.of(cluster.endpoint().url());
        } catch (Failure e) {
            secret.problem(
                    secret.pointer("kubeconfig"),
                    "cannot be used: " + e.explanation().cause()
                            + " Use a kubeconfig with an embedded token or client certificate, or write server and config.");
            return Optional.empty();
        }
    }

    private static ObjectNode config(Tls tls, KubeLogin.Identity identity) {
        ObjectNode config = Json.object();
        String[] authorization =
                requireNonNullElse(identity.authorization(), " ").split(" ", 2);
        if (authorization[0].equals("Basic")) {
            String[] pair = new String(Base64.getDecoder().decode(authorization[1]), UTF_8).split(":", 2);
            config.put("username", pair[0]).put("password", pair[1]);
        } else {
            config.put("bearerToken", authorization[1]);
        }
        config.putObject("tlsClientConfig")
                .put("insecure", tls.insecure())
                .put("serverName", requireNonNullElse(tls.serverName(), ""))
                .put("caData", base64(tls.authority()))
                .put("certData", base64(identity.certificate()))
                .put("keyData", base64(identity.key()));
        return SpecNormalizer.withoutZeros(config);
    }

    private static String base64(@Nullable String pem) {
        return pem == null ? "" : Base64.getEncoder().encodeToString(pem.getBytes(UTF_8));
    }

    static ObjectNode export(ObjectNode live, ServerInfo server) {
        ResourceMetadata.strip(live);
        ObjectNode values = Json.object().put("server", Json.text(live, "/metadata/name"));
        values.setAll(SpecNormalizer.withoutZeros(live.path("spec")));
        if (values.has("namespaces")) {
            values.put("namespaces", String.join(",", Json.strings(values.path("namespaces"))));
        }
        return DeclarativeSecret.export(LABEL, Json.text(live, "/spec/name"), live.path("metadata"), values, server);
    }
}
