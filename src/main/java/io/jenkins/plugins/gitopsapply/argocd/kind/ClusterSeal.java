package io.jenkins.plugins.gitopsapply.argocd.kind;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.schema.Meaning;
import io.jenkins.plugins.gitopsapply.plan.Digest;
import io.jenkins.plugins.gitopsapply.plan.Secrets;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Remembers, in an annotation of a cluster, a hash of each part of its config that Argo CD hides, so that a plan can tell
 * a rotated credential from an unchanged one. A value that might be guessed from its hash gets none. This is a stored
 * format.
 */
final class ClusterSeal {
    static final String ANNOTATION = "gitops-apply.jenkins.io/fingerprints";

    private static final String UNSEALED = "";
    private static final int UNGUESSABLE_TOKEN = 20;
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
    private static final Pattern HIDES_SERVER_NAME = Pattern.compile("v?(2|3\\.[0-3])\\..*");

    private final List<String> hidden;
    private final String server;
    private final JsonNode config;

    /**
     * @param config as it is declared
     * @param version Argo CD's
     */
    ClusterSeal(String server, JsonNode config, String version) {
        this.hidden = hidden(version);
        this.server = server;
        this.config = config;
    }

    private static List<String> hidden(String version) {
        return HIDES_SERVER_NAME.matcher(version).matches()
                ? Stream.concat(HIDDEN.stream(), Stream.of(SERVER_NAME)).toList()
                : HIDDEN;
    }

    /** A copy of a config without what this version of Argo CD may hide. */
    static ObjectNode visible(JsonNode config, String version) {
        ObjectNode copy = Meaning.withoutZeros(config);
        for (String path : hidden(version)) {
            JsonPointer pointer = JsonPointer.compile(path);
            if (copy.at(pointer.head()) instanceof ObjectNode parent) {
                parent.remove(pointer.last().getMatchingProperty());
            }
        }
        return Meaning.withoutZeros(copy);
    }

    /** Whether the live cluster may have a login of which the manifest says nothing, so that its config must stay. */
    boolean wouldBlank(JsonNode live) {
        JsonNode stored = stored(live);
        boolean declaresLogin = config.has("awsAuthConfig")
                || LOGINS.stream().anyMatch(path -> !config.at(path).isMissingNode());
        return live.isObject()
                && !declaresLogin
                && (!stored.isObject() || LOGINS.stream().anyMatch(stored::has));
    }

    /** Whether it has a value that no plan can compare. */
    boolean incomplete() {
        return Json.strings(hashes()).contains(UNSEALED);
    }

    String text() {
        return Json.write(hashes());
    }

    /** A copy of the live cluster with its hidden values: the declared one where the hash agrees, or else a mask. */
    JsonNode reveal(JsonNode live) {
        JsonNode copy = live.deepCopy();
        JsonNode stored = stored(live);
        ObjectNode hashes = hashes();
        for (String path : hidden) {
            if (stored.has(path) && copy instanceof ObjectNode cluster) {
                JsonPointer pointer = JsonPointer.compile("/spec/config" + path);
                cluster.withObject(pointer.head())
                        .set(
                                pointer.last().getMatchingProperty(),
                                stored.path(path).equals(hashes.path(path))
                                        ? config.at(path)
                                        : TextNode.valueOf(Secrets.MASK));
            }
        }
        return copy;
    }

    private ObjectNode hashes() {
        ObjectNode hashes = Json.object();
        JsonNode meaning = Meaning.withoutZeros(config);
        for (String path : hidden) {
            JsonNode value = config.at(path);
            boolean guessable = path.matches(".*/(password|env)")
                    || (path.equals("/bearerToken") && value.asText().length() < UNGUESSABLE_TOKEN);
            if (!meaning.at(path).isMissingNode()) {
                hashes.put(
                        path,
                        guessable
                                ? UNSEALED
                                : Digest.fingerprint(Json.array().add(server).add(value)));
            }
        }
        return hashes;
    }

    private static JsonNode stored(JsonNode live) {
        return Json.parse(live.at("/metadata/annotations").path(ANNOTATION).asText());
    }
}
