package io.jenkins.plugins.gitopsapply.argocd.kind;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.check.PlaceholderCheck;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.schema.SchemaType;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.NameSuggestions;
import io.jenkins.plugins.gitopsapply.manifest.Variables;
import io.jenkins.plugins.gitopsapply.plan.Digest;
import io.jenkins.plugins.gitopsapply.plan.masking.Redaction;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Reads the labelled Secret with which Argo CD's declarative setup describes a repository, a credential template or a
 * cluster. No Secret is written: its values go through Argo CD's API.
 */
@Restricted(NoExternalUse.class)
public final class DeclarativeSecret {
    public static final String LABEL = "argocd.argoproj.io/secret-type";

    private static final List<String> FIELDS = List.of("apiVersion", "kind", "metadata", "type", "data", "stringData");
    private static final int LONGEST_STEM = 200;

    private final Document document;
    private final PlanningContext planning;
    private final Map<String, String> values = new LinkedHashMap<>();

    public DeclarativeSecret(Document document, PlanningContext planning) {
        this.document = document;
        this.planning = planning;
        ResourceMetadata.strip(document.tree());
        ResourceMetadata.checkFields(document, FIELDS, planning);
        ResourceMetadata.checkInArgoCdNamespace(document, "such Secrets", planning);
        for (String map : List.of("data", "stringData")) {
            document.tree().path(map).properties().forEach(entry -> read(map, entry.getKey(), entry.getValue()));
        }
    }

    public static String form(String type) {
        return "Secret labelled " + LABEL + ": " + type;
    }

    public static boolean describes(Document document, String type) {
        return document.kind().equals("Secret")
                && document.tree().at("/metadata/labels").path(LABEL).asText().equals(type);
    }

    /** A Secret with these values, named after {@code title}. */
    public static ObjectNode export(String type, String title, JsonNode metadata, JsonNode values, ServerInfo server) {
        ObjectNode secret = Json.object().put("apiVersion", "v1").put("kind", "Secret");
        String words = (type + "-" + title.replaceFirst("\\w+://", ""))
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z0-9]+", "-");
        // Titles that differ only in punctuation, or beyond what a name can hold, must not overwrite each other.
        String name = words.substring(0, Math.min(words.length(), LONGEST_STEM)).replaceFirst("-*$", "-")
                + Digest.sha256((title + " " + Json.text(values, "/server")).getBytes(UTF_8))
                        .substring(0, 6);
        secret.putObject("metadata")
                .put("name", name)
                .put("namespace", server.namespace())
                .setAll(SpecNormalizer.withoutZeros(metadata).retain("labels", "annotations"));
        secret.withObject("/metadata/labels").put(LABEL, type);
        ObjectNode data = secret.putObject("stringData");
        values.properties()
                .forEach(entry -> data.put(
                        entry.getKey(),
                        entry.getValue().isObject()
                                ? Json.pretty(entry.getValue())
                                : entry.getValue().asText()));
        return secret;
    }

    private void read(String map, String key, JsonNode value) {
        String pointer = Json.pointer("/" + map, key);
        if (value.isContainerNode() || value.isNull()) {
            problem(pointer, "must be text. Put it in quotes, or after a \"|\".");
        } else if (map.equals("stringData") || Variables.lacksValue(value.asText())) {
            values.put(key, value.isNumber() ? document.origin(pointer).spelling() : value.asText());
        } else {
            try {
                values.put(
                        key,
                        new String(Base64.getDecoder().decode(value.asText().replaceAll("\\s", "")), UTF_8));
            } catch (IllegalArgumentException e) {
                problem(pointer, "is not Base64. Put plain values under stringData.");
            }
        }
    }

    public boolean has(String key) {
        return values.containsKey(key);
    }

    public String text(String key) {
        return values.getOrDefault(key, "");
    }

    /** The value of a key that holds JSON; a missing node where it does not. */
    public JsonNode json(String key) {
        return pointer(key).startsWith("/stringData") ? document.json(pointer(key)) : Json.parse(text(key));
    }

    /** The URL that identifies the object; empty if it is not valid. */
    public Optional<String> url(String key) {
        String url = text(key).strip();
        if (url.isEmpty() || url.contains("${")) {
            problem(pointer(key), "is blank, or has a variable that was not given. Set it to the URL.");
        } else if (url.matches("\\w+://[^/]*:[^/]*@.*")) {
            problem(
                    pointer(key),
                    "contains a password, which Argo CD would show to everyone. Move it to the key password.");
        } else {
            return Optional.of(url);
        }
        return Optional.empty();
    }

    /** Reads a key's value under the name that the API has for it. */
    public void rename(String key, String field) {
        String value = values.remove(key);
        if (value != null && values.put(field, value) != null) {
            problem(pointer(key), "is the same setting as " + field + ". Keep one.");
        }
    }

    /** Reports the keys that are not among these. */
    public void allow(List<String> keys) {
        for (String key : values.keySet()) {
            if (!keys.contains(key) && !planning.destroys()) {
                problem(
                        pointer(key),
                        "is unknown, and " + planning.server().product() + " would ignore it. "
                                + NameSuggestions.suggest(key, keys));
            }
        }
    }

    /** Those of the keys that are there, each as the type that the API wants. */
    public ObjectNode typed(List<String> keys, SchemaType type) {
        ObjectNode spec = Json.object();
        values.forEach((key, text) -> type.child(key)
                .filter(field -> keys.contains(key))
                .ifPresent(field -> spec.set(key, typed(key, text.strip(), field.shape()))));
        return spec;
    }

    private JsonNode typed(String key, String text, SchemaType.Shape shape) {
        if (shape == SchemaType.Shape.BOOLEAN) {
            if (!text.matches("(?i)true|false|[tf10]")) {
                problem(pointer(key), "must be \"true\" or \"false\". Write one of them.");
            }
            return BooleanNode.valueOf(text.matches("(?i)true|[t1]"));
        }
        if (shape == SchemaType.Shape.INTEGER) {
            if (text.matches("\\d{1,18}")) {
                return Json.parse(Long.toString(Long.parseLong(text)));
            }
            problem(pointer(key), "must be a whole number. Write digits only.");
        }
        return TextNode.valueOf(text(key));
    }

    /** The object that it declares, located at the key that identifies it. */
    public Document object(String kind, String identity, String name, ObjectNode spec) {
        ObjectNode tree = Json.object().put("kind", kind);
        tree.putObject("metadata").put("name", name);
        Document object = document.part(pointer(identity), tree.set("spec", spec));
        if (!planning.destroys()) {
            PlaceholderCheck.refuseMasks(object, planning.problems());
            PlaceholderCheck.refuseVariables(object, planning.problems());
        }
        // Argo CD may quote a value in an error, so learn which are secret.
        Redaction.of(spec, planning.context().secrets(), Set.of());
        return object;
    }

    public String pointer(String key) {
        return Json.pointer(
                document.tree().path("data").has(key)
                                && !document.tree().path("stringData").has(key)
                        ? "/data"
                        : "/stringData",
                key);
    }

    public void problem(String pointer, String message) {
        planning.problems().addAbout(document, pointer, message);
    }
}
