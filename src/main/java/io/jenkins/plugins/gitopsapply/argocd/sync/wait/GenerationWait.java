package io.jenkins.plugins.gitopsapply.argocd.sync.wait;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationSetState;
import io.jenkins.plugins.gitopsapply.argocd.sync.SpecFingerprint;
import io.jenkins.plugins.gitopsapply.plan.Digest;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.masking.Redaction;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Waits until an ApplicationSet's controller has generated from the spec that was just saved.
 *
 * @param earlierError a hash of the error that it showed before, which stays until the controller reconciles it again
 * @param ignoreErrorUntil when that error starts to count, in milliseconds since 1970
 * @param saved null in a wait that a release without it stored
 */
@JsonTypeName("generation")
@Restricted(NoExternalUse.class)
public record GenerationWait(
        Subject subject,
        ApiRoute route,
        String earlierError,
        @JsonProperty("doubtUntil") long ignoreErrorUntil,
        @Nullable Saved saved)
        implements ArgoCdCondition {
    private static final Duration STALE_ERROR_TIME = Duration.ofSeconds(30);

    public static GenerationWait after(
            Subject subject, ApiRoute route, JsonNode before, JsonNode saved, SpecFingerprint spec) {
        return new GenerationWait(
                subject,
                route,
                hash(new ApplicationSetState(before).error()),
                Instant.now().plus(STALE_ERROR_TIME).toEpochMilli(),
                new Saved(
                        Json.text(saved, "/metadata/uid"),
                        saved.at("/metadata/generation").asLong(),
                        spec));
    }

    @Override
    public PollResult poll(ArgoCdClient client) {
        var state = new ApplicationSetState(client.findAgain("read " + subject, route));
        Redaction.of(state.set().path("spec"), client.context().secrets(), Set.of());
        String error = state.error();
        if (state.set().isMissingNode()) {
            return new PollResult(
                    this, Progress.superseded(subject, "someone has deleted it", "Find out who deleted it.", null));
        }
        if (saved != null && saved.isSupersededBy(state.set())) {
            return new PollResult(
                    this,
                    Progress.superseded(
                            subject,
                            "someone has changed its spec",
                            "Find out who changed it, and run again if this run's spec is the right one.",
                            null));
        }
        if (saved != null && saved.isNewerThan(state.set())) {
            return result(
                    Progress.State.WAITING,
                    "is not yet shown as it was saved",
                    "Check that Argo CD's API server is healthy.");
        }
        if (ApiError.isTransientMessage(error)) {
            return result(
                    Progress.State.WAITING,
                    "has not generated its applications yet: " + error,
                    "Check that Argo CD's ApplicationSet controller and repo server are running.");
        }
        boolean mayBeStale = hash(error).equals(earlierError) && Instant.now().toEpochMilli() < ignoreErrorUntil;
        if (!error.isEmpty() && !mayBeStale) {
            return result(
                    Progress.State.FAILED,
                    "cannot generate its applications: " + error,
                    "Fix its generators or its template, and run again.");
        }
        return error.isEmpty() && state.generated()
                ? result(Progress.State.READY, "has generated its applications", "")
                : result(
                        Progress.State.WAITING,
                        "has not generated its applications yet",
                        "Check that Argo CD's ApplicationSet controller is running.");
    }

    private PollResult result(Progress.State state, String summary, String remedy) {
        return new PollResult(this, new Progress(subject, state, summary, List.of(), remedy, null));
    }

    private static String hash(String error) {
        return Digest.fingerprint(TextNode.valueOf(error));
    }

    /** The set as this run left it. Argo CD reads sets from a cache, which can still hold an earlier generation. */
    public record Saved(String uid, long generation, SpecFingerprint spec) {
        boolean isNewerThan(JsonNode set) {
            return set.at("/metadata/generation").asLong() < generation;
        }

        boolean isSupersededBy(JsonNode set) {
            return !Json.text(set, "/metadata/uid").equals(uid) || (!isNewerThan(set) && !spec.matches(set));
        }
    }
}
