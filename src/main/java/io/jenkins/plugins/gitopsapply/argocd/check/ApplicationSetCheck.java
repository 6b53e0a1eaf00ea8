package io.jenkins.plugins.gitopsapply.argocd.check;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The rules for an ApplicationSet's spec. Argo CD would store most of these errors, and report them only in its status. */
@Restricted(NoExternalUse.class)
public record ApplicationSetCheck(Document document, Problems problems) {
    private static final String PROJECT = "/spec/template/spec/project";

    public void check() {
        if (document.tree().at("/spec/generators").isEmpty()) {
            problem("/spec/generators", "is empty. Add a generator.");
        }
        checkGenerators("/spec/generators");
        String project = Json.text(document.tree(), PROJECT);
        if (project.isBlank()) {
            problem(PROJECT, "is blank. Name the project.");
        }
    }

    private void checkGenerators(String list) {
        for (int i = 0; i < document.tree().at(list).size(); i++) {
            String pointer = list + "/" + i;
            JsonNode generator = document.tree().at(pointer);
            if (generator.size() - (generator.has("selector") ? 1 : 0) != 1) {
                problem(
                        pointer,
                        "must have exactly one generator. For one without settings, write it like clusters: {}.");
            }
            if (generator.has("matrix") && generator.at("/matrix/generators").size() != 2) {
                problem(pointer + "/matrix", "needs exactly two generators. Nest another matrix for more.");
            }
            if (generator.has("merge")
                    && (generator.at("/merge/generators").size() < 2
                            || generator.at("/merge/mergeKeys").isEmpty())) {
                problem(pointer + "/merge", "needs mergeKeys and at least two generators. Add them.");
            }
            checkGenerators(pointer + "/matrix/generators");
            checkGenerators(pointer + "/merge/generators");
        }
    }

    private void problem(String pointer, String message) {
        problems.addAbout(document, pointer, message);
    }
}
