package io.jenkins.plugins.gitopsapply.argocd.schema;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Normalizes a spec, so that two spellings of one thing compare equal. The result is only ever compared
 * and shown; what is sent is what the user wrote.
 */
@Restricted(NoExternalUse.class)
public final class SpecNormalizer {
    /** Users' own data, in which an empty value counts. */
    private static final Set<String> VERBATIM = Set.of(
            "valuesObject",
            "labels",
            "annotations",
            "commonLabels",
            "commonAnnotations",
            "map",
            "options",
            "elements",
            "values",
            "matchLabels",
            "input");
    /** Go pointers, whose zero differs from their absence. The schema does not tell them from other fields. */
    private static final Set<String> ZERO_COUNTS = Set.of(
            "revisionHistoryLimit",
            "factor",
            "warn",
            "enabled",
            "automated",
            "retry",
            "backoff",
            "plugin",
            "managedNamespaceMetadata",
            "valuesObject",
            "orphanedResources",
            "string",
            "array",
            "map",
            "shard",
            "requeueAfterSeconds",
            "maxUpdate",
            "includeSharedProjects");
    /** In a lone source Argo CD drops these when empty. In one of several they stay, and decide the tool. */
    private static final List<String> TOOLS = List.of("helm", "kustomize", "directory");
    /** Switches that qualify other Kustomize settings, and are dropped from a lone source that has none. */
    private static final Set<String> KUSTOMIZE_QUALIFIERS = Set.of(
            "forceCommonLabels",
            "forceCommonAnnotations",
            "commonAnnotationsEnvsubst",
            "labelWithoutSelector",
            "labelIncludeTemplates");

    private SpecNormalizer() {}

    public static ObjectNode ofApplication(JsonNode spec) {
        ObjectNode normalized = withoutZeros(spec);
        normalized.putIfAbsent("project", TextNode.valueOf("default"));
        for (int i = 0; i < normalized.path("sources").size(); i++) {
            for (String tool : TOOLS) {
                if (spec.path("sources").path(i).hasNonNull(tool)
                        && normalized.path("sources").path(i) instanceof ObjectNode source) {
                    source.withObjectProperty(tool);
                }
            }
        }
        if (normalized.path("source") instanceof ObjectNode source
                && KUSTOMIZE_QUALIFIERS.containsAll(Json.keys(source.path("kustomize")))) {
            source.remove("kustomize");
        }
        return normalized;
    }

    public static ObjectNode ofApplicationSet(JsonNode spec) {
        ObjectNode normalized = withoutZeros(spec);
        keepGenerators(spec, normalized);
        if (normalized.path("template") instanceof ObjectNode template) {
            template.set("spec", ofApplication(spec.at("/template/spec")));
        }
        return normalized;
    }

    /** A generator without settings, such as {@code clusters: {}}, still generates. */
    private static void keepGenerators(JsonNode written, JsonNode normalized) {
        for (int i = 0; i < written.path("generators").size(); i++) {
            for (Map.Entry<String, JsonNode> type :
                    written.path("generators").path(i).properties()) {
                if (!type.getKey().equals("selector")
                        && type.getValue().isObject()
                        && normalized.path("generators").path(i) instanceof ObjectNode generator) {
                    keepGenerators(type.getValue(), generator.withObjectProperty(type.getKey()));
                }
            }
        }
    }

    public static ObjectNode ofProject(JsonNode spec) {
        ObjectNode normalized = withoutZeros(spec);
        for (JsonNode role : normalized.path("roles")) {
            if (role instanceof ObjectNode object) {
                object.remove("jwtTokens");
            }
            if (role.path("policies") instanceof ArrayNode policies) {
                for (int i = 0; i < policies.size(); i++) {
                    policies.set(
                            i,
                            policies.get(i).asText().replaceAll(" *, *", ", ").stripTrailing());
                }
            }
        }
        for (JsonNode window : normalized.path("syncWindows")) {
            if (window instanceof ObjectNode object
                    && window.path("timeZone").asText().equals("UTC")) {
                object.remove("timeZone");
            }
        }
        return normalized;
    }

    /** A copy without the fields that Go omits, or may as well: false, 0, "", and empty lists and mappings. */
    public static ObjectNode withoutZeros(JsonNode object) {
        ObjectNode kept = Json.object();
        object.properties().forEach(field -> {
            JsonNode value = VERBATIM.contains(field.getKey()) ? verbatim(field.getValue()) : reduce(field.getValue());
            if (!value.isNull() && (!isZero(value) || ZERO_COUNTS.contains(field.getKey()))) {
                kept.set(field.getKey(), value);
            }
        });
        return kept;
    }

    private static JsonNode reduce(JsonNode value) {
        if (value.isArray()) {
            return Json.mapItems(value, SpecNormalizer::reduce);
        }
        return value.isObject() ? withoutZeros(value) : verbatim(value);
    }

    /** Kubernetes stores a number as a 64-bit integer or a double, so 1.0 comes back as 1. */
    private static JsonNode verbatim(JsonNode value) {
        if (value.isArray()) {
            return Json.mapItems(value, SpecNormalizer::verbatim);
        }
        if (value.isObject()) {
            ObjectNode copy = Json.object();
            value.properties().forEach(field -> copy.set(field.getKey(), verbatim(field.getValue())));
            return copy;
        }
        if (!value.isNumber()) {
            return value;
        }
        boolean whole = value.canConvertToExactIntegral() && value.canConvertToLong();
        return whole ? LongNode.valueOf(value.decimalValue().longValue()) : DoubleNode.valueOf(value.asDouble());
    }

    private static boolean isZero(JsonNode value) {
        return value.isContainerNode()
                ? value.isEmpty()
                : value.isTextual() ? value.asText().isEmpty() : value.asDouble() == 0;
    }
}
