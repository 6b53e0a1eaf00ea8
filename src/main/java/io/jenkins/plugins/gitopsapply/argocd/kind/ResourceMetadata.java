package io.jenkins.plugins.gitopsapply.argocd.kind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.check.MetadataCheck;
import io.jenkins.plugins.gitopsapply.argocd.check.PlaceholderCheck;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdAnnotations;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.OwnershipRecord;
import io.jenkins.plugins.gitopsapply.argocd.schema.SchemaType;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.argocd.schema.TypeCheck;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.NameSuggestions;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.plan.masking.Redaction;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** What Argo CD's own resources have around their spec: checks it, and removes what a server added to an export. */
@Restricted(NoExternalUse.class)
public final class ResourceMetadata {
    private static final List<String> FIELDS = List.of("apiVersion", "kind", "metadata", "spec");
    private static final List<String> SERVERS_METADATA = List.of(
            "uid",
            "resourceVersion",
            "generation",
            "creationTimestamp",
            "deletionTimestamp",
            "deletionGracePeriodSeconds",
            "managedFields",
            "ownerReferences",
            "selfLink");
    private static final List<String> SERVERS_ANNOTATIONS = List.of(
            OwnershipRecord.ANNOTATION,
            ArgoCdAnnotations.TRACKING,
            ArgoCdAnnotations.SET_REFRESH,
            ArgoCdAnnotations.LAST_WRITE,
            Redaction.LAST_APPLIED,
            ArgoCdAnnotations.REFRESH,
            ArgoCdAnnotations.HYDRATE,
            ArgoCdAnnotations.ROLLBACK,
            "notified.notifications.argoproj.io");
    /** Optional mappings that Argo CD writes even when they are empty. */
    private static final List<String> ALWAYS_WRITTEN =
            List.of("template", "jsonnet", "selector", "labelSelector", "input");

    private static final Pattern CONTROLLERS_FINALIZER =
            Pattern.compile("(pre|post)-delete-finalizer\\.argocd\\.argoproj\\.io.*");

    private ResourceMetadata() {}

    /** Checks the metadata and the spec's types. Returns whether the rules for the spec can be checked too. */
    public static boolean check(Document document, SchemaType type, PlanningContext planning) {
        strip(document.tree());
        Problems problems = planning.problems();
        var metadata = new MetadataCheck(document, problems);
        var types = new TypeCheck(document, planning.server().product(), problems);
        types.check(type, "metadata");
        metadata.checkIdentity();
        if (!document.tree().path("apiVersion").asText(ArgoCdCrds.API_VERSION).equals(ArgoCdCrds.API_VERSION)) {
            problems.add(
                    document, "/apiVersion", "this apiVersion is not Argo CD's. Write " + ArgoCdCrds.API_VERSION + ".");
        }
        if (planning.destroys()) {
            return false;
        }
        checkFields(document, FIELDS, planning);
        PlaceholderCheck.refuseMasks(document, problems);
        metadata.checkLabelsAndAnnotations();
        types.check(type, "spec");
        if (!document.tree().has("spec")) {
            problems.add(document, "", "there is no spec. Add one. A name alone is enough only for a destroy.");
        }
        return document.tree().path("spec").isObject();
    }

    public static void checkFields(Document document, List<String> fields, PlanningContext planning) {
        Json.keys(document.tree()).stream()
                .filter(key -> !fields.contains(key))
                .forEach(key -> planning.problems()
                        .add(
                                document,
                                Json.pointer("", key),
                                "unknown field " + key + ". " + NameSuggestions.suggest(key, fields)));
    }

    public static void checkInArgoCdNamespace(Document document, String plural, PlanningContext planning) {
        String namespace = Json.text(document.tree(), "/metadata/namespace");
        String argoCdNamespace = planning.server().namespace();
        if (!planning.isOffline() && !namespace.isEmpty() && !namespace.equals(argoCdNamespace)) {
            planning.problems()
                    .add(
                            document,
                            "/metadata/namespace",
                            "its namespace is \"" + namespace + "\", but Argo CD only reads " + plural
                                    + " in its own namespace, \"" + argoCdNamespace
                                    + "\". Write that, or leave the namespace out.");
        }
    }

    public static ObjectNode export(String kind, ObjectNode live, UnaryOperator<JsonNode> normalizer) {
        strip(live);
        ObjectNode manifest =
                Json.object().put("apiVersion", ArgoCdCrds.API_VERSION).put("kind", kind);
        manifest.set("metadata", SpecNormalizer.withoutZeros(live.path("metadata")));
        JsonNode spec = normalizer.apply(live.path("spec"));
        restoreRequired(live.path("spec"), spec);
        return manifest.set("spec", spec);
    }

    /** Argo CD writes an empty text, list or mapping where its CRDs require the field, and kubectl checks those. */
    private static void restoreRequired(JsonNode live, JsonNode reduced) {
        if (reduced instanceof ObjectNode object) {
            live.properties().forEach(field -> {
                String key = field.getKey();
                JsonNode value = field.getValue();
                if (!object.has(key) && isEmpty(value) && !ALWAYS_WRITTEN.contains(key)) {
                    object.set(key, value.isObject() ? Json.object() : value);
                }
                restoreRequired(value, object.path(key));
            });
        }
        for (int i = 0; reduced.isArray() && i < reduced.size(); i++) {
            restoreRequired(live.path(i), reduced.get(i));
        }
    }

    private static boolean isEmpty(JsonNode value) {
        return value.isObject()
                ? SpecNormalizer.withoutZeros(value).isEmpty()
                : value.isTextual() ? value.asText().isEmpty() : value.isArray() && value.isEmpty();
    }

    public static void strip(ObjectNode tree) {
        tree.remove(List.of("status", "operation"));
        if (tree.path("metadata") instanceof ObjectNode metadata) {
            metadata.remove(SERVERS_METADATA);
        }
        if (tree.at("/metadata/annotations") instanceof ObjectNode annotations) {
            annotations.remove(SERVERS_ANNOTATIONS);
        }
        if (tree.at("/metadata/finalizers") instanceof ArrayNode finalizers) {
            finalizers.removeIf(finalizer ->
                    CONTROLLERS_FINALIZER.matcher(finalizer.asText()).matches());
        }
    }
}
