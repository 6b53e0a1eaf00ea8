package io.jenkins.plugins.gitopsapply.argocd.sync;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.schema.IgnoreRule;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.plan.masking.FingerprintV1;
import io.jenkins.plugins.gitopsapply.plan.masking.Redaction;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Recognises an Application's spec later without holding it, since it may have secrets in it. This is a stored format.
 *
 * @param formatVersion says by which rules the spec was masked for the hash; 0 for {@link FingerprintV1}'s. A change
 *     to what is masked, or to {@link SpecNormalizer}, needs a new one.
 */
@Restricted(NoExternalUse.class)
public record SpecFingerprint(int formatVersion, String hash, Set<String> secretPaths, List<String> ignore) {
    private static final int FORMAT_VERSION = 1;

    public static SpecFingerprint of(JsonNode application, Set<String> secretPaths, List<String> ignore) {
        return new SpecFingerprint(
                FORMAT_VERSION, Redaction.fingerprint(view(application, ignore), secretPaths), secretPaths, ignore);
    }

    private static JsonNode view(JsonNode application, List<String> ignore) {
        ObjectNode view = Json.object().set("spec", application.path("spec").deepCopy());
        ignore.forEach(path -> new IgnoreRule(path).erase(view));
        return view.set("spec", SpecNormalizer.ofApplication(view.path("spec")));
    }

    /** Argo CD quotes Helm parameters in its errors, so the values that are secret must be known. */
    public void learnSecrets(JsonNode application, Secrets secrets) {
        Stream.of("/spec", "/status/operationState/syncResult")
                .forEach(sources ->
                        Redaction.of(Json.object().set("spec", application.at(sources)), secrets, secretPaths));
    }

    public boolean matches(JsonNode application) {
        JsonNode view = view(application, ignore);
        return hash.equals(
                formatVersion == 0 ? FingerprintV1.of(view, secretPaths) : Redaction.fingerprint(view, secretPaths));
    }
}
