package io.jenkins.plugins.gitopsapply.flux.kustomize;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.Spelling;
import io.jenkins.plugins.gitopsapply.manifest.Text;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** A value in a kustomization, which knows its file and line. */
record Setting(Document document, String pointer) {
    JsonNode node() {
        return document.tree().at(pointer);
    }

    boolean exists() {
        return !node().isMissingNode() && !node().isNull();
    }

    String text() {
        return Json.text(document.tree(), pointer);
    }

    Text inline() {
        return new Text(document.location(pointer), text(), false);
    }

    Setting at(String key) {
        return new Setting(document, Json.pointer(pointer, key));
    }

    List<Setting> items(String key) {
        Setting list = at(key);
        if (list.exists() && !list.node().isArray()) {
            throw list.failure(key + " must be a list.", "Start each item with a dash.");
        }
        return IntStream.range(0, list.node().size())
                .mapToObj(index -> list.at(String.valueOf(index)))
                .toList();
    }

    void allowOnly(Set<String> keys) {
        if (!node().isObject()) {
            throw failure("this must be a mapping.", Spelling.suggest("", keys));
        }
        for (String key : Json.keys(node())) {
            if (!keys.contains(key)) {
                throw at(key).failure(
                                "\"" + key + "\" cannot be built without the kustomize program.",
                                "Say it with a patch, or move it out of Flux's own folder. "
                                        + Spelling.suggest(key, keys));
            }
        }
    }

    String located(String words) {
        return document.location(pointer) + ": " + words;
    }

    Failure failure(String cause, String remedy) {
        return new Failure(located(cause), remedy);
    }
}
