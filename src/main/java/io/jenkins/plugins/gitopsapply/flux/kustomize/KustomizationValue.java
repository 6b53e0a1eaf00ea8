package io.jenkins.plugins.gitopsapply.flux.kustomize;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.manifest.NameSuggestions;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** A value in a kustomization, which knows its file and line. */
record KustomizationValue(Document document, String pointer) {
    JsonNode node() {
        return document.tree().at(pointer);
    }

    boolean exists() {
        return !node().isMissingNode() && !node().isNull();
    }

    String text() {
        return Json.text(document.tree(), pointer);
    }

    InputText inline() {
        return new InputText(document.location(pointer), text(), false);
    }

    KustomizationValue at(String key) {
        return new KustomizationValue(document, Json.pointer(pointer, key));
    }

    List<KustomizationValue> items(String key) {
        KustomizationValue list = at(key);
        if (list.exists() && !list.node().isArray()) {
            throw list.failure(key + " must be a list.", "Start each item with a dash.");
        }
        return IntStream.range(0, list.node().size())
                .mapToObj(index -> list.at(String.valueOf(index)))
                .toList();
    }

    void allowOnly(Set<String> keys) {
        if (!node().isObject()) {
            throw failure("this must be a mapping.", NameSuggestions.suggest("", keys));
        }
        for (String key : Json.keys(node())) {
            if (!keys.contains(key)) {
                throw at(key).failure(
                                "\"" + key + "\" cannot be built without the kustomize program.",
                                "Use a patch instead, or move it out of the folder with Flux's manifests. "
                                        + NameSuggestions.suggest(key, keys));
            }
        }
    }

    String located(String message) {
        return document.location(pointer) + ": " + message;
    }

    Failure failure(String cause, String remedy) {
        return Failure.invalid(located(cause), remedy);
    }
}
