package io.jenkins.plugins.gitopsapply.flux.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.kube.Conditions;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Reads what all of Flux's controllers report in the same way. */
@Restricted(NoExternalUse.class)
public final class FluxStatus {
    public static final String REQUESTED_AT = "reconcile.fluxcd.io/requestedAt";

    /** Flux keeps trying after these too, but they need a person. */
    private static final Set<String> FINAL_REASONS =
            Set.of("AuthenticationFailed", "InvalidCommitSignature", "BuildFailed");

    /**
     * Every failed clone is a GitOperationFailed, and only these words of go-git and Go's SSH tell a refusal from an
     * outage. Hosts say "not found" of a repository that the login may not see.
     */
    private static final Pattern REFUSED_LOGIN = Pattern.compile(
            "authentication required|authorization failed|repository not found|unable to authenticate|knownhosts: ");

    private FluxStatus() {}

    /** The merge patch that asks for a reconciliation. The controller echoes the token when it has done one. */
    public static ObjectNode request(String token) {
        ObjectNode patch = Json.object();
        patch.withObject("/metadata/annotations").put(REQUESTED_AT, token);
        return patch;
    }

    /** Someone's later request replaces this one, and the answer to theirs will do. */
    public static boolean hasHandled(JsonNode object, String token) {
        String handled = Json.text(object, "/status/lastHandledReconcileAt");
        String latest = Json.text(object, Json.pointer("/metadata/annotations", REQUESTED_AT));
        return !handled.isEmpty() && List.of(token, latest).contains(handled);
    }

    /** After a failure, Flux moves only the condition's generation on. */
    public static boolean isObserved(JsonNode object) {
        long observed = Math.max(
                object.at("/status/observedGeneration").asLong(),
                Conditions.named(object, "Ready").path("observedGeneration").asLong());
        return observed == object.at("/metadata/generation").asLong();
    }

    public static boolean isReady(JsonNode object) {
        return Conditions.holds(object, "Ready") && isObserved(object);
    }

    public static boolean hasFailed(JsonNode object) {
        return Json.text(Conditions.named(object, "Ready"), "/status").equals("False") && isObserved(object);
    }

    public static boolean isSuspended(JsonNode object) {
        return object.at("/spec/suspend").asBoolean();
    }

    public static String reason(JsonNode object) {
        return Json.text(Conditions.named(object, "Ready"), "/reason");
    }

    public static String message(JsonNode object) {
        return Json.text(Conditions.named(object, "Ready"), "/message");
    }

    /** Whether it has failed in a way that another attempt will not fix. */
    public static boolean needsAPerson(JsonNode object) {
        return Conditions.holds(object, "Stalled")
                || FINAL_REASONS.contains(reason(object))
                || (reason(object).equals("GitOperationFailed")
                        && REFUSED_LOGIN.matcher(message(object)).find());
    }

    /** Flux writes a revision as {@code main@sha1:COMMIT}. */
    public static String commit(String revision) {
        return revision.substring(revision.lastIndexOf(':') + 1);
    }
}
