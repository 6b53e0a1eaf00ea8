package io.jenkins.plugins.gitopsapply.flux.bootstrap;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxResources;
import io.jenkins.plugins.gitopsapply.flux.render.Components;
import io.jenkins.plugins.gitopsapply.flux.render.FluxLabels;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.DocumentParser;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.manifest.YamlText;
import io.jenkins.plugins.gitopsapply.plan.masking.Redaction;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds what was written by hand in the generated files, and would be lost when they are generated again. */
final class ManualEdits {
    /** By kind and path. */
    private static final Pattern SET_BY_ARGUMENTS = Pattern.compile(
            "GitRepository/spec/(interval|url|ref/branch|secretRef/name|recurseSubmodules)|Kustomization/spec/path"
                    + "|Deployment/spec/template/spec/(tolerations|imagePullSecrets|containers/\\d+/image)");

    private final List<ObjectNode> built;
    private final Secrets secrets;
    private final ArrayNode patches = Json.array();
    private final Set<String> files = new LinkedHashSet<>();
    private final List<Explanation> addedObjects = new ArrayList<>();

    /** @param built the objects with the user's patches, where an edit that a patch keeps is found again */
    ManualEdits(List<ObjectNode> built, Secrets secrets) {
        this.built = built;
        this.secrets = secrets;
    }

    void find(String path, String stored, String generated) {
        List<ObjectNode> fresh = parse(generated);
        for (ObjectNode object : parse(stored)) {
            String kind = Json.text(object, "/kind");
            Optional<ObjectNode> counterpart = same(object, fresh);
            Optional<ObjectNode> result = same(object, built);
            if (counterpart.isEmpty() && result.isEmpty() && !isGenerated(object)) {
                addedObjects.add(new Explanation(
                        FluxResources.subject(kind, object) + " was added to " + path
                                + " by hand, and would be dropped.",
                        List.of(),
                        "Move it to a file of its own, and list that in kustomization.yaml."));
            }
            // What another version of Flux generated cannot be told from an edit.
            if (result.isPresent()
                    && counterpart.filter(other -> isSameVersion(object, other)).isPresent()) {
                var lost = new LostEdits(kind, Json.array());
                lost.compare("", object, counterpart.orElseThrow(), result.get());
                addPatch(path, object, lost.operations());
            }
        }
    }

    Optional<Explanation> refusal() {
        if (patches.isEmpty()) {
            return addedObjects.stream().findFirst();
        }
        return Optional.of(new Explanation(
                "Manual edits in " + String.join(" and ", files) + " would be dropped. These patches keep them:",
                YamlText.of(Json.object().set("patches", patches)).lines().toList(),
                "Add the patches to kustomization.yaml, or to " + argument("kustomizationOverride")
                        + " if you use it. To drop an edit, undo it in Git."));
    }

    private void addPatch(String path, JsonNode object, ArrayNode operations) {
        if (!operations.isEmpty()) {
            files.add(path);
            ObjectNode patch = patches.addObject();
            patch.putObject("target").put("kind", Json.text(object, "/kind")).put("name", FluxResources.name(object));
            patch.put("patch", Redaction.ofYaml(YamlText.of(operations), secrets));
        }
    }

    /** A file that cannot be parsed holds nothing that Flux applies. */
    private static List<ObjectNode> parse(String text) {
        try {
            return DocumentParser.parse(InputText.of("", text)).stream()
                    .map(Document::tree)
                    .toList();
        } catch (Failure e) {
            return List.of();
        }
    }

    private static Optional<ObjectNode> same(JsonNode object, List<ObjectNode> candidates) {
        return candidates.stream()
                .filter(other -> Stream.of("/kind", "/metadata/name", "/metadata/namespace")
                        .allMatch(pointer -> other.at(pointer).equals(object.at(pointer))))
                .findFirst();
    }

    private static boolean isGenerated(JsonNode object) {
        return !FluxLabels.of(object, FluxLabels.VERSION).isEmpty()
                && FluxLabels.of(object, FluxLabels.PART_OF).equals("flux");
    }

    private static boolean isSameVersion(JsonNode one, JsonNode other) {
        return one.path("apiVersion").equals(other.path("apiVersion"))
                && FluxLabels.of(one, FluxLabels.VERSION).equals(FluxLabels.of(other, FluxLabels.VERSION));
    }

    /** The JSON patch operations that bring back one object's edits. */
    private record LostEdits(String kind, ArrayNode operations) {
        void compare(String path, JsonNode stored, JsonNode generated, JsonNode built) {
            if (stored.equals(generated) || isSetByArgument(path, stored)) {
                return;
            }
            if (stored.isObject() && built.isObject()) {
                Json.keys(stored)
                        .forEach(key -> compare(
                                Json.pointer(path, key), stored.path(key), generated.path(key), built.path(key)));
            } else if (stored.isArray() && built.isArray()) {
                stored.forEach(item -> compareItem(path, item, generated, built));
            } else if (built.equals(generated)) {
                operations
                        .addObject()
                        .put("op", built.isMissingNode() ? "add" : "replace")
                        .put("path", path)
                        .set("value", stored);
            }
        }

        private void compareItem(String path, JsonNode item, JsonNode generated, JsonNode built) {
            int inBuilt = indexOf(item, built);
            JsonNode inGenerated = generated.path(indexOf(item, generated));
            if (inBuilt >= 0) {
                compare(path + "/" + inBuilt, item, inGenerated, built.path(inBuilt));
            } else if (inGenerated.isMissingNode() && !Components.isSetByOption(item.asText())) {
                operations.addObject().put("op", "add").put("path", path + "/-").set("value", item);
            }
        }

        private boolean isSetByArgument(String path, JsonNode value) {
            return SET_BY_ARGUMENTS.matcher(kind + path).matches()
                    || (path.equals("/spec/provider") && value.asText().equals("github"));
        }

        private static int indexOf(JsonNode item, JsonNode list) {
            return IntStream.range(0, list.size())
                    .filter(i -> item.has("name")
                            ? item.path("name").equals(list.path(i).path("name"))
                            : item.equals(list.path(i)))
                    .findFirst()
                    .orElse(-1);
        }
    }
}
