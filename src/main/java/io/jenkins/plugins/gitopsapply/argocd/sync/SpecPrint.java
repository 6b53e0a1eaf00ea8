package io.jenkins.plugins.gitopsapply.argocd.sync;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.schema.IgnoreRule;
import io.jenkins.plugins.gitopsapply.argocd.schema.Meaning;
import io.jenkins.plugins.gitopsapply.plan.Redaction;
import io.jenkins.plugins.gitopsapply.plan.Secrets;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Recognises an Application's spec later without holding it, since it may have secrets in it. */
public record SpecPrint(String hash, Set<String> secretPaths, List<String> ignore) {
    public static SpecPrint of(JsonNode application, Set<String> secretPaths, List<String> ignore) {
        ObjectNode view = Json.object().set("spec", application.path("spec").deepCopy());
        ignore.forEach(path -> new IgnoreRule(path).erase(view));
        view.set("spec", Meaning.ofApplication(view.path("spec")));
        return new SpecPrint(Redaction.fingerprint(view, secretPaths), secretPaths, ignore);
    }

    /** Argo CD quotes Helm parameters in its errors, so the values that are secret must be known. */
    void learnSecrets(JsonNode application, Secrets secrets) {
        Stream.of("/spec", "/status/operationState/syncResult")
                .forEach(sources ->
                        Redaction.of(Json.object().set("spec", application.at(sources)), secrets, secretPaths));
    }

    boolean matches(JsonNode application) {
        return equals(of(application, secretPaths, ignore));
    }
}
