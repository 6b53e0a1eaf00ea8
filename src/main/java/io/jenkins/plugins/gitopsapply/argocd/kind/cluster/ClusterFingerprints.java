package io.jenkins.plugins.gitopsapply.argocd.kind.cluster;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.Variables;
import io.jenkins.plugins.gitopsapply.plan.Digest;
import io.jenkins.plugins.gitopsapply.plan.Leaves;
import io.jenkins.plugins.gitopsapply.plan.masking.Redaction;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Remembers, in an annotation of a cluster, a hash of each part of its config that Argo CD hides, so that a plan can tell
 * a rotated credential from an unchanged one. A value that might be guessed from its hash gets none. This is a stored
 * format.
 */
@Restricted(NoExternalUse.class)
public final class ClusterFingerprints {
    public static final String ANNOTATION = "gitops-apply.jenkins.io/fingerprints";

    private static final String NO_HASH = "";
    /** In place of the hash of a secret variable that has no value, which a plan takes to be unchanged. */
    private static final String ANY_HASH = "*";

    private static final int UNGUESSABLE_TOKEN = 20;
    private static final Pattern PASSWORD = Pattern.compile("(?i)pass|pwd");
    private static final List<String> LOGINS =
            List.of("/password", "/bearerToken", "/tlsClientConfig/keyData", "/execProviderConfig/command");
    private static final List<String> HIDDEN = Stream.concat(
                    LOGINS.stream(),
                    Stream.of(
                            "/username",
                            "/tlsClientConfig/caData",
                            "/tlsClientConfig/certData",
                            "/execProviderConfig/args",
                            "/execProviderConfig/env",
                            "/execProviderConfig/apiVersion",
                            "/execProviderConfig/installHint",
                            "/execProviderConfig/provideClusterInfo",
                            "/execProviderConfig/config"))
            .toList();

    private static final String SERVER_NAME = "/tlsClientConfig/serverName";

    private final List<String> hidden;
    private final String server;
    private final JsonNode config;
    private final Secrets secrets;

    /**
     * @param config as it is declared
     * @param version Argo CD's
     */
    public ClusterFingerprints(String server, JsonNode config, String version, Secrets secrets) {
        this.secrets = secrets;
        this.hidden = hidden(version);
        this.server = server;
        this.config = config;
    }

    private static List<String> hidden(String version) {
        return ServerInfo.isBefore(version, 3, 4)
                ? Stream.concat(HIDDEN.stream(), Stream.of(SERVER_NAME)).toList()
                : HIDDEN;
    }

    /** A copy of a config without what this version of Argo CD may hide. */
    static ObjectNode visible(JsonNode config, String version) {
        ObjectNode copy = SpecNormalizer.withoutZeros(config);
        for (String path : hidden(version)) {
            JsonPointer pointer = JsonPointer.compile(path);
            if (copy.at(pointer.head()) instanceof ObjectNode parent) {
                parent.remove(pointer.last().getMatchingProperty());
            }
        }
        return SpecNormalizer.withoutZeros(copy);
    }

    /** Whether the live cluster may have hidden values of which the manifest says nothing, so that its config must stay. */
    boolean wouldErase(JsonNode live) {
        if (!live.isObject() || LOGINS.stream().anyMatch(this::declares)) {
            return false;
        }
        boolean asExported = hidden.stream().noneMatch(this::declares)
                && SpecNormalizer.withoutZeros(config).equals(live.at("/spec/config"));
        return asExported
                || (!config.has("awsAuthConfig")
                        && (!isOn(live) || LOGINS.stream().anyMatch(stored(live)::has)));
    }

    private boolean declares(String path) {
        return !config.at(path).isMissingNode();
    }

    /** Whether the live cluster is known to have each hidden value that is declared. */
    boolean isPartOf(JsonNode live) {
        JsonNode stored = stored(live);
        return hashes().properties().stream().allMatch(hash -> agree(hash.getValue(), stored.path(hash.getKey())));
    }

    private static boolean agree(JsonNode declared, JsonNode stored) {
        return declared.equals(stored) || declared.asText().equals(ANY_HASH);
    }

    /** The declared values that have no hash, so that no plan can compare them. */
    List<String> unhashed() {
        return hashes().properties().stream()
                .filter(hash -> hash.getValue().asText().equals(NO_HASH))
                .map(hash -> Document.dotted(hash.getKey()))
                .toList();
    }

    static boolean isOn(JsonNode live) {
        return stored(live).isObject();
    }

    String text() {
        return Json.write(hashes());
    }

    /** A copy of the live cluster with its hidden values: the declared one where the hash agrees, or else a mask. */
    public JsonNode reveal(JsonNode live) {
        JsonNode copy = live.deepCopy();
        JsonNode stored = stored(live);
        ObjectNode hashes = hashes();
        for (String path : hidden) {
            if (stored.has(path) && copy instanceof ObjectNode cluster) {
                JsonPointer pointer = JsonPointer.compile("/spec/config" + path);
                cluster.withObject(pointer.head())
                        .set(
                                pointer.last().getMatchingProperty(),
                                agree(hashes.path(path), stored.path(path))
                                        ? config.at(path)
                                        : TextNode.valueOf(Secrets.MASK));
            }
        }
        return copy;
    }

    private ObjectNode hashes() {
        ObjectNode hashes = Json.object();
        JsonNode normalized = SpecNormalizer.withoutZeros(config);
        for (String path : hidden) {
            JsonNode value = config.at(path);
            if (Variables.lacksValue(value.toString())) {
                hashes.put(path, ANY_HASH);
            } else if (!normalized.at(path).isMissingNode()) {
                hashes.put(
                        path,
                        guessable(path, value)
                                ? NO_HASH
                                : Digest.fingerprint(Json.array().add(server).add(value)));
            }
        }
        return hashes;
    }

    private boolean guessable(String path, JsonNode value) {
        if (!path.startsWith("/execProviderConfig")) {
            return path.matches("/username|/password")
                    || (path.equals("/bearerToken") && value.asText().length() < UNGUESSABLE_TOKEN);
        }
        Map<String, JsonNode> shown = Leaves.of(Redaction.of(value, secrets, Set.of()));
        return PASSWORD.matcher(value.toString()).find()
                || Leaves.of(value).entrySet().stream()
                        .anyMatch(leaf -> hasShortSecret(
                                leaf.getValue().asText(),
                                shown.getOrDefault(leaf.getKey(), leaf.getValue())
                                        .asText()));
    }

    private static boolean hasShortSecret(String text, String masked) {
        return !masked.equals(text)
                && text.length() - masked.replace(Secrets.MASK, "").length() < UNGUESSABLE_TOKEN;
    }

    static JsonNode stored(JsonNode live) {
        return Json.parse(live.at("/metadata/annotations").path(ANNOTATION).asText());
    }
}
