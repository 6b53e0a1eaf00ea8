package io.jenkins.plugins.gitopsapply.flux.kustomize;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.ByteOrderMarks;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.DocumentParser;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One entry of a kustomization's patches: a list of JSON operations, or objects to merge. */
record Patch(KustomizationValue entry, InputText text, Renames renames) {
    static Failure empty(KustomizationValue entry) {
        return entry.failure("this patch is empty.", "Write the patch, or remove its entry.");
    }

    /** Whether it contains only comments, or an empty list. */
    boolean isEmpty() {
        return operations()
                .map(List::isEmpty)
                .orElseGet(() -> DocumentParser.parse(text).isEmpty());
    }

    /** Returns whether any object matched. */
    boolean apply(List<ObjectNode> objects) {
        allowNoOptions();
        if (isEmpty()) {
            throw empty(entry);
        }
        KustomizationValue target = entry.at("target");
        Optional<List<KustomizationValue>> operations = operations();
        if (operations.isPresent() && !target.exists()) {
            throw entry.failure("a list of operations needs a target.", "Add one, with a kind and a name.");
        }
        List<ObjectNode> targets = target.exists()
                ? objects.stream().filter(PatchTarget.of(target, renames)).toList()
                : List.of();
        if (operations.isPresent()) {
            targets.forEach(object -> operations.get().forEach(each -> JsonPatch.apply(each, object)));
        } else {
            partialObjects()
                    .forEach(
                            patch -> merge(patch, target.exists() ? targets : List.of(named(patch, objects)), objects));
        }
        return !target.exists() || !targets.isEmpty();
    }

    /** For a patch that may be meant for objects that are not among these. */
    void applyIfMatching(List<ObjectNode> objects) {
        if (isEmpty()) {
            return;
        }
        if (entry.at("target").exists() || operations().isPresent()) {
            apply(objects);
            return;
        }
        for (Document patch : DocumentParser.parse(text)) {
            find(patch, objects).ifPresent(object -> {
                allowNoOptions();
                merge(patch, List.of(object), objects);
            });
        }
    }

    private void allowNoOptions() {
        if (entry.node().isObject()) {
            entry.allowOnly(Set.of("patch", "path", "target"));
        }
    }

    private List<Document> partialObjects() {
        List<Document> patches = DocumentParser.parse(text);
        if ((entry.at("target").exists() && patches.size() > 1)
                || patches.stream()
                        .anyMatch(each -> each.kind().isEmpty() || each.name().isEmpty())) {
            throw entry.failure(
                    "this is not a patch.", "Write a list of operations, or one object with a kind and a name.");
        }
        return patches;
    }

    private static void merge(Document patch, List<ObjectNode> targets, List<ObjectNode> objects) {
        if (Json.text(patch.tree(), "/$patch").equals("delete")) {
            objects.removeAll(targets);
        } else {
            targets.forEach(object -> StrategicMerge.apply(new KustomizationValue(patch, ""), object));
        }
    }

    /** Documents are mappings, so a list is parsed as the value of a key. */
    private Optional<List<KustomizationValue>> operations() {
        String list = ByteOrderMarks.remove(text.content()).replaceAll("(?m)^---\\s*$", "");
        boolean isList = list.lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .limit(1)
                .anyMatch(line -> line.matches("[-\\[].*"));
        if (!isList) {
            return Optional.empty();
        }
        if (text.content().startsWith("[") && Json.parse(text.content()).isMissingNode()) {
            throw entry.failure(
                    "a patch in [ ] must be JSON.", "Quote its keys and values, or start each operation with a dash.");
        }
        var wrapped = new InputText(text.name(), "operations:\n" + list.indent(1), false);
        return Optional.of(new KustomizationValue(DocumentParser.parse(wrapped).get(0), "").items("operations"));
    }

    private Optional<ObjectNode> find(Document patch, List<ObjectNode> objects) {
        ObjectName name = ObjectName.of(patch.tree());
        List<ObjectNode> found = objects.stream()
                .filter(object -> ObjectName.of(object).withName(name.name()).equals(name)
                        && renames.names(object).contains(name.name()))
                .toList();
        if (found.size() > 1) {
            throw entry.failure("several objects have or had the name of " + name + ".", "Add a target to the patch.");
        }
        return found.stream().findFirst();
    }

    private ObjectNode named(Document patch, List<ObjectNode> objects) {
        return find(patch, objects)
                .orElseThrow(() -> entry.failure(
                        "there is no " + ObjectName.of(patch.tree()) + " to patch.",
                        "Give the patch the object's apiVersion and namespace, or add a target."));
    }
}
