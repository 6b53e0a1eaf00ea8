package io.jenkins.plugins.gitopsapply.argocd.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.net.Cache;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import java.time.Duration;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The types of one server, from its {@code /swagger.json}. They match its version, so they know what it would drop. */
@Restricted(NoExternalUse.class)
public final class Schema {
    private static final Cache<String, Schema> CACHE = new Cache<>(Duration.ofMinutes(30));

    /** The Argo CD whose types {@link #builtIn} has. */
    public static final String BUILT_IN_VERSION = "3.5";

    private final JsonNode definitions;

    private Schema(JsonNode definitions) {
        this.definitions = definitions;
        correct();
    }

    /** Where Argo CD or its ingress has switched /swagger.json off, this warns and falls back on {@link KnownFields}. */
    public static Schema of(ArgoCdClient client, ServerInfo server) {
        try {
            return CACHE.get(
                    server.url() + " " + server.version(),
                    () -> new Schema(client.swagger().path("definitions")));
        } catch (ApiError e) {
            if (e.isTransient()) {
                throw e;
            }
            RunAction action = client.context().options().action();
            if (action != RunAction.GET && !action.destroys()) {
                client.context()
                        .log()
                        .warn(server.product() + " does not serve /swagger.json, so field names are not checked before"
                                + " the write. A misspelt field fails the apply only after Argo CD has dropped it.");
            }
            return assumed();
        }
    }

    /** For checks without a server. */
    public static Schema builtIn() {
        return new Schema(BuiltInTypes.definitions());
    }

    /** From a copy of a server's {@code /swagger.json}. */
    public static Schema of(InputText swagger) {
        JsonNode definitions = Json.parse(swagger.content()).path("definitions");
        if (!definitions.has("v1alpha1Application")) {
            throw Failure.invalid(
                    swagger.name() + " is not Argo CD's schema.", "Save it from /swagger.json on your Argo CD server.");
        }
        return new Schema(definitions);
    }

    static Schema assumed() {
        return new Schema(KnownFields.definitions());
    }

    /** Corrects the places where the published schema is not what the server reads. */
    private void correct() {
        if (properties("v1alpha1KustomizeSelector") instanceof ObjectNode selector
                && selector.remove("resId") != null) {
            Stream.of("group", "version", "kind", "name", "namespace")
                    .forEach(key -> selector.putObject(key).put("type", "string"));
        }
        if (properties("v1alpha1SyncPolicyAutomated") instanceof ObjectNode automated && automated.has("enable")) {
            automated.set("enabled", automated.remove("enable"));
        }
        if (definitions instanceof ObjectNode all) {
            Stream.of("runtimeRawExtension", "v1JSON", "intstrIntOrString").forEach(all::putObject);
            all.putObject("v1Time").put("type", "string");
        }
    }

    private JsonNode properties(String definition) {
        return definitions.path(definition).path("properties");
    }

    /** The type of an object with Kubernetes' metadata, and a spec of the named type. */
    public SchemaType manifest(String spec) {
        ObjectNode manifest = Json.object().put("type", "object");
        manifest.withObject("/properties/metadata").put("$ref", "v1ObjectMeta");
        manifest.withObject("/properties/spec").put("$ref", spec);
        return new SchemaType(definitions, manifest);
    }

    /** The type with a name such as {@code v1alpha1Application}. */
    public SchemaType type(String definition) {
        if (!definitions.has(definition)) {
            throw new Failure(
                    "The server's /swagger.json does not describe " + definition + ".",
                    "Check that the address leads to a supported Argo CD.");
        }
        return new SchemaType(definitions, definitions.path(definition));
    }
}
