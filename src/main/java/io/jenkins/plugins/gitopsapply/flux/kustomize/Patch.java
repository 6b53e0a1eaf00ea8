package io.jenkins.plugins.gitopsapply.flux.kustomize;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.Documents;
import io.jenkins.plugins.gitopsapply.manifest.Text;
import java.util.List;
import java.util.Optional;

/** One entry of a kustomization's patches: a list of JSON operations, or objects to merge. */
record Patch(Setting entry, Text text) {
    void apply(List<ObjectNode> objects) {
        Setting target = entry.at("target");
        Optional<List<Setting>> operations = operations();
        if (operations.isPresent()) {
            if (!target.exists()) {
                throw entry.failure("a list of operations needs a target.", "Add one, with a kind and a name.");
            }
            objects.stream()
                    .filter(Target.of(target))
                    .forEach(object -> operations.get().forEach(each -> JsonPatch.apply(each, object)));
            return;
        }
        List<Document> patches = Documents.parse(text);
        if (patches.isEmpty()
                || (target.exists() && patches.size() > 1)
                || patches.stream()
                        .anyMatch(each -> each.kind().isEmpty() || each.name().isEmpty())) {
            throw entry.failure(
                    "this is not a patch.", "Give a list of operations, or one object with a kind and a name.");
        }
        for (Document patch : patches) {
            List<ObjectNode> targets = target.exists()
                    ? objects.stream().filter(Target.of(target)).toList()
                    : List.of(named(patch, objects));
            if (Json.text(patch.tree(), "/$patch").equals("delete")) {
                objects.removeAll(targets);
            } else {
                targets.forEach(object -> StrategicMerge.apply(new Setting(patch, ""), object));
            }
        }
    }

    /** Documents are mappings, so a list is parsed as the value of a key. */
    private Optional<List<Setting>> operations() {
        String list = text.content().replace("\uFEFF", "").replaceAll("(?m)^---\\s*$", "");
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
        var wrapped = new Text(text.name(), "operations:\n" + list.indent(1), false);
        return Optional.of(new Setting(Documents.parse(wrapped).get(0), "").items("operations"));
    }

    private ObjectNode named(Document patch, List<ObjectNode> objects) {
        ObjectName name = ObjectName.of(patch.tree());
        return objects.stream()
                .filter(object -> ObjectName.of(object).equals(name))
                .findFirst()
                .orElseThrow(() -> entry.failure(
                        "there is no " + name + " to patch.",
                        "Give the patch the object's apiVersion and namespace, or add a target."));
    }
}
