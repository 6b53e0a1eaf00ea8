package io.jenkins.plugins.gitopsapply.argocd.client.core;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.util.stream.Stream;

/** Rewrites what Kubernetes publishes of Argo CD's CRDs in the shape of Argo CD's own {@code /swagger.json}. */
final class CoreSchema {
    private static final String PREFIX = "io.argoproj.v1alpha1.";

    private CoreSchema() {}

    static JsonNode swagger(JsonNode openApi) {
        ObjectNode swagger = Json.object();
        ObjectNode definitions = swagger.putObject("definitions");
        openApi.at("/components/schemas").properties().forEach(schema -> {
            boolean kind = schema.getKey().startsWith(PREFIX);
            ObjectNode definition = convert(schema.getValue());
            if (kind && !definition.has("type")) {
                // A CRD that accepts any spec still has Kubernetes' metadata.
                ObjectNode fields = definition.put("type", "object").putObject("properties");
                fields.putObject("metadata")
                        .put("$ref", "#/definitions/io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta");
                fields.putObject("spec");
            }
            definitions.set(schema.getKey().replace(PREFIX, "v1alpha1"), definition);
        });
        return swagger;
    }

    private static ObjectNode convert(JsonNode schema) {
        if (schema.path("x-kubernetes-preserve-unknown-fields").asBoolean()) {
            return Json.object();
        }
        if (schema.has("allOf")) {
            return convert(schema.at("/allOf/0"));
        }
        ObjectNode converted = Json.object();
        Stream.of("type", "$ref").filter(schema::has).forEach(key -> converted.set(key, schema.get(key)));
        Stream.of("items", "additionalProperties")
                .filter(schema::has)
                .forEach(key -> converted.set(key, convert(schema.path(key))));
        schema.path("properties")
                .properties()
                .forEach(field ->
                        converted.withObjectProperty("properties").set(field.getKey(), convert(field.getValue())));
        return converted;
    }
}
