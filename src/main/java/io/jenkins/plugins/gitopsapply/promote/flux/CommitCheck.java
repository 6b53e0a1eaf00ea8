package io.jenkins.plugins.gitopsapply.promote.flux;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxObject;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxResources;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxStatus;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.git.RevisionMatch;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.promote.repository.GitAccess;
import io.jenkins.plugins.gitopsapply.report.Progress;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Whether the sources of one target have fetched a commit, or a later one that contains it.
 *
 * @param wasUpToDate whether an earlier poll has accepted a source
 */
record CommitCheck(
        ControllerChecks checks,
        ReconcileOrder order,
        GitAccess git,
        SourceHistory history,
        Predicate<FluxObject> wasUpToDate) {

    /** A release's manifest and its chart may be in two repositories, and a commit is in only one. */
    Optional<Progress> inAnyRepository(String commit) {
        var obstacles = new LinkedHashMap<String, Optional<Progress>>();
        for (FluxObject source : order.sources()) {
            if (source.equals(order.sources().get(0)) || source.hasKind(FluxResources.SOURCE)) {
                String repository = GitUrl.repositoryOf(Json.text(read(source), "/spec/url")) + " "
                        + SourceHistory.branch(source, read(source));
                obstacles.merge(repository, in(source, commit), (first, second) -> first.or(() -> second));
            }
        }
        return obstacles.containsValue(Optional.<Progress>empty())
                ? Optional.empty()
                : obstacles.values().iterator().next();
    }

    Optional<Progress> in(FluxObject name, String commit) {
        PolledObjects objects = checks.objects();
        JsonNode source = read(name);
        if (source.isMissingNode()) {
            return checks.waiting(name, "does not exist yet");
        }
        String fetched = commitOf(source);
        if (fetched.startsWith(commit)) {
            return Optional.empty();
        }
        if (name.takesRequests(source)) {
            objects.request(name);
            if (!objects.isAnswered(name)) {
                return checks.unanswered(name);
            }
        }
        RevisionMatch match = SourceHistory.branch(name, source)
                .filter(branch -> !fetched.isEmpty())
                .map(branch -> history.compare(url(git, order, name, source), branch, fetched, commit))
                .orElse(RevisionMatch.UNKNOWN);
        // Without Git, it is still known that a branch moves forward.
        boolean movedOn = match == RevisionMatch.UNKNOWN
                && SourceHistory.branch(name, source).isPresent()
                && (wasUpToDate.test(name) || hasApplied(name, commit));
        if (match == RevisionMatch.CONTAINS || movedOn) {
            return Optional.empty();
        }
        if (FluxStatus.hasFailed(source)) {
            return checks.notReady(name, FluxStatus.needsAPerson(source), true);
        }
        // Flux may read a mirror, which gets the commit later.
        if (name.takesRequests(source)) {
            objects.requestAgain(name);
        }
        return notFetched(name, match, Revisions.shortened(commit));
    }

    /** The given URL stands for the source of the target's own manifests. */
    static String url(GitAccess git, ReconcileOrder order, FluxObject name, JsonNode source) {
        return git.url() != null && name.equals(order.sources().get(0)) ? git.url() : Json.text(source, "/spec/url");
    }

    private Optional<Progress> notFetched(FluxObject name, RevisionMatch match, String commit) {
        String revision = Revisions.shortened(Json.text(read(name), "/status/artifact/revision"));
        if (revision.isEmpty() || match == RevisionMatch.OLDER) {
            return checks.waiting(name, "has not fetched " + commit + " yet");
        }
        if (match == RevisionMatch.UNRELATED) {
            return checks.obstacle(
                    name,
                    Progress.State.WAITING,
                    "is at " + revision + ", and that does not contain " + commit,
                    List.of(),
                    "Check that the commit was pushed to the branch that Flux follows.");
        }
        return checks.obstacle(
                name,
                Progress.State.WAITING,
                "is at " + revision + ", and it cannot be told whether that contains " + commit,
                List.of(),
                SourceHistory.branch(name, read(name)).isPresent()
                        ? "That is read from Git: configure a Git host, or pass " + argument("url") + " with "
                                + argument("gitCredentialsId") + "."
                        : "For a source that follows no Git branch, only the commit itself counts.");
    }

    /** An OCI artifact names its commit only if its publisher did. */
    private static String commitOf(JsonNode source) {
        JsonNode artifact = source.at("/status/artifact");
        return idIn(
                artifact.at("/metadata/org.opencontainers.image.revision").asText(Json.text(artifact, "/revision")));
    }

    private static String idIn(String revision) {
        return revision.replaceFirst(".*[:/]", "");
    }

    /** A Kustomization keeps the revisions of its last few distinct results. One with another source says nothing of this one. */
    private boolean hasApplied(FluxObject source, String commit) {
        return order.objects().stream()
                .filter(name -> name.hasKind(FluxResources.KUSTOMIZATION)
                        && read(name).isObject()
                        && FluxObject.referredTo(read(name), "/spec/sourceRef").equals(source))
                .flatMap(name -> Json.items(read(name).at("/status/history")))
                .flatMap(entry -> Stream.of("revision", "originRevision").map(entry.path("metadata")::path))
                .anyMatch(revision -> idIn(revision.asText()).startsWith(commit));
    }

    private JsonNode read(FluxObject name) {
        return checks.objects().read(name);
    }
}
