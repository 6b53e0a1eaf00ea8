package io.jenkins.plugins.gitopsapply.flux.kustomize;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The settings of a kustomization that touch every object. */
final class Transformers {
    private static final Pattern CLUSTER_SCOPED = Pattern.compile(
            "Namespace|CustomResourceDefinition|ClusterRole(Binding)?|(Priority|Storage|Ingress|Runtime)Class"
                    + "|PersistentVolume|APIService|(Mutating|Validating)WebhookConfiguration");
    private static final Set<String> WITH_POD_TEMPLATE = Set.of("Deployment", "StatefulSet", "DaemonSet", "Job");
    private static final Pattern IMAGE = Pattern.compile("(?<name>.+?)(?<version>(:[^/@:]+)?(@.+)?)");

    private Transformers() {}

    /** Fills in missing namespaces. Moving objects would also mean following every reference to them. */
    static void namespace(KustomizationValue setting, List<ObjectNode> objects) {
        String wanted = setting.text();
        for (ObjectNode object : wanted.isEmpty() ? List.<ObjectNode>of() : objects) {
            String kind = Json.text(object, "/kind");
            String own = Json.text(object, kind.equals("Namespace") ? "/metadata/name" : "/metadata/namespace");
            boolean looseSubject = Json.items(object.path("subjects"))
                    .filter(subject -> Json.text(subject, "/kind").equals("ServiceAccount"))
                    .anyMatch(subject -> !Json.text(subject, "/namespace").equals(wanted));
            if (looseSubject || !(own.isEmpty() || own.equals(wanted))) {
                throw setting.failure(
                        "namespace would have to move " + ObjectName.of(object)
                                + " or its subjects, which is not supported.",
                        "Write the namespace on the objects themselves.");
            }
            if (!CLUSTER_SCOPED.matcher(kind).matches()) {
                object.withObjectProperty("metadata").put("namespace", wanted);
            }
        }
    }

    static void labels(KustomizationValue entry, List<ObjectNode> objects) {
        entry.allowOnly(Set.of("pairs", "includeTemplates", "includeSelectors"));
        if (entry.at("includeSelectors").node().asBoolean()) {
            throw entry.at("includeSelectors").failure("includeSelectors is not supported.", "Use includeTemplates.");
        }
        for (ObjectNode object : objects) {
            boolean template = entry.at("includeTemplates").node().asBoolean()
                    && WITH_POD_TEMPLATE.contains(Json.text(object, "/kind"));
            for (String owner : template ? List.of("", "/spec/template") : List.of("")) {
                put(object, owner + "/metadata/labels", entry.at("pairs"));
            }
        }
    }

    static void annotations(KustomizationValue setting, List<ObjectNode> objects) {
        if (setting.exists() && !setting.node().isObject()) {
            throw setting.failure("commonAnnotations must be a mapping.", "Write each as NAME: VALUE.");
        }
        for (ObjectNode object : objects) {
            String kind = Json.text(object, "/kind");
            List<String> owners = kind.equals("CronJob")
                    ? List.of("", "/spec/jobTemplate", "/spec/jobTemplate/spec/template")
                    : WITH_POD_TEMPLATE.contains(kind) || kind.matches("ReplicaSet|ReplicationController")
                            ? List.of("", "/spec/template")
                            : List.of("");
            owners.forEach(owner -> put(object, owner + "/metadata/annotations", setting));
        }
    }

    private static void put(ObjectNode object, String pointer, KustomizationValue pairs) {
        pairs.node()
                .properties()
                .forEach(pair -> object.withObject(JsonPointer.compile(pointer), JsonNode.OverwriteMode.ALL, true)
                        .put(pair.getKey(), pair.getValue().asText()));
    }

    static boolean hasPlainName(KustomizationValue image) {
        return image.at("name").text().matches("[\\w./:-]+");
    }

    /** Returns whether any container has the image. */
    static boolean images(KustomizationValue entry, List<ObjectNode> objects) {
        entry.allowOnly(Set.of("name", "newName", "newTag", "digest"));
        if (!hasPlainName(entry)) {
            throw entry.failure(
                    "an image's name must be plain text here, not a pattern.", "List each image by its name.");
        }
        List<JsonNode> containers = objects.stream()
                .filter(object -> !Json.text(object, "/kind").equals("CustomResourceDefinition"))
                .flatMap(object ->
                        Stream.of("containers", "initContainers").flatMap(key -> object.findValues(key).stream()))
                .flatMap(Json::items)
                .filter(container -> container.path("image").isTextual())
                .toList();
        boolean matched = false;
        for (JsonNode container : containers) {
            Matcher parts = IMAGE.matcher(Json.text(container, "/image"));
            if (parts.matches()
                    && List.of(parts.group(), parts.group("name"))
                            .contains(entry.at("name").text())) {
                ((ObjectNode) container).put("image", image(entry, parts));
                matched = true;
            }
        }
        return matched;
    }

    private static String image(KustomizationValue entry, Matcher parts) {
        String version = (entry.at("newTag").exists() ? ":" + entry.at("newTag").text() : "")
                + (entry.at("digest").exists() ? "@" + entry.at("digest").text() : "");
        return (entry.at("newName").exists() ? entry.at("newName").text() : parts.group("name"))
                + (version.isEmpty() ? parts.group("version") : version);
    }
}
