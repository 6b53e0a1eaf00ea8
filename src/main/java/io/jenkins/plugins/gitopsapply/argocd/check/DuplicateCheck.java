package io.jenkins.plugins.gitopsapply.argocd.check;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import java.util.HashMap;
import java.util.function.Function;

/** Finds list items that Argo CD would refuse as repeats. */
record DuplicateCheck(Document document, Problems problems) {
    /** @param identity what makes two items the same; an empty one is never a repeat */
    void check(String list, Function<JsonNode, String> identity) {
        var seen = new HashMap<String, Integer>();
        JsonNode items = document.tree().at(list);
        for (int i = 0; i < items.size(); i++) {
            String key = identity.apply(items.path(i));
            Integer first = key.isEmpty() ? null : seen.putIfAbsent(key, i);
            if (first != null) {
                problems.addAbout(
                        document,
                        list + "/" + i,
                        "repeats " + Document.dotted(list + "/" + first) + ". Remove or rename one.");
            }
        }
    }
}
