package io.jenkins.plugins.gitopsapply.argocd.sync;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdAnnotations;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.masking.Redaction;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * What an Application's last rollback did, kept in an annotation. Argo CD's history cannot tell a rollback from any other
 * deploy. This is a stored format.
 *
 * @param to the number of the history entry that was restored
 * @param after the number of the newest entry at that time
 * @param pinned the targetRevisions that it wrote
 * @param unpinned those that they replaced
 * @param abandoned the releases that this and earlier rollbacks left, newest first
 */
@Restricted(NoExternalUse.class)
public record RollbackRecord(
        int formatVersion, long to, long after, List<String> pinned, List<String> unpinned, List<Abandoned> abandoned) {
    private static final int FORMAT_VERSION = 1;
    private static final int MOST_KEPT = 10;

    /** Empty also where someone has damaged the annotation. */
    public static Optional<RollbackRecord> on(JsonNode application) {
        JsonNode stored = Json.parse(application
                .at("/metadata/annotations")
                .path(ArgoCdAnnotations.ROLLBACK)
                .asText());
        if (!stored.has("formatVersion")) {
            return Optional.empty();
        }
        return Optional.of(new RollbackRecord(
                stored.path("formatVersion").asInt(),
                stored.path("to").asLong(),
                stored.path("after").asLong(),
                Json.strings(stored.path("pinned")),
                Json.strings(stored.path("unpinned")),
                Json.items(stored.path("abandoned"))
                        .map(each ->
                                new Abandoned(Json.strings(each.path("revisions")), Json.text(each, "/fingerprint")))
                        .toList()));
    }

    /**
     * The record of a rollback that is about to be written.
     *
     * @param revisions the commits that the application is at, or has been trying to reach
     */
    static RollbackRecord of(HistoryEntry restored, JsonNode live, List<String> revisions, Set<String> secretPaths) {
        Optional<RollbackRecord> earlier = on(live);
        List<String> targets = new ApplicationState(live).targetRevisions();
        return new RollbackRecord(
                FORMAT_VERSION,
                restored.id(),
                HistoryEntry.history(live).stream()
                        .mapToLong(HistoryEntry::id)
                        .max()
                        .orElse(restored.id()),
                restored.revisions(),
                earlier.filter(record -> record.pinned.equals(targets))
                        .map(RollbackRecord::unpinned)
                        .orElse(targets),
                Stream.concat(
                                Stream.of(Abandoned.of(live, revisions, secretPaths)),
                                earlier.stream().flatMap(record -> record.abandoned.stream()))
                        .distinct()
                        .limit(MOST_KEPT)
                        .toList());
    }

    /** The release that it restored, if that is still what the spec says and nothing else has been deployed since. */
    public Optional<HistoryEntry> restoredRelease(JsonNode live) {
        var state = new ApplicationState(live);
        List<HistoryEntry> since = HistoryEntry.history(live).stream()
                .filter(release -> release.id() == to || release.id() > after)
                .toList();
        boolean stillInEffect =
                since.stream().allMatch(release -> release.is(state.sources(), state.targetRevisions()));
        return since.stream().filter(release -> stillInEffect).min(Comparator.comparingLong(HistoryEntry::id));
    }

    public boolean hasAbandoned(JsonNode application, List<String> revisions, Set<String> secretPaths) {
        return abandoned.contains(Abandoned.of(application, revisions, secretPaths));
    }

    /** Warns that later commits will not be deployed, if the application is to keep the commits that the rollback wrote. */
    public void warnOfPin(Subject subject, JsonNode desired, RunLog log) {
        if (!pinned.equals(unpinned)
                && new ApplicationState(desired).targetRevisions().equals(pinned)) {
            String former = unpinned.stream()
                    .map(name -> name.isEmpty() ? "HEAD" : name)
                    .collect(joining(", "));
            boolean moves = !unpinned.stream().allMatch(Revisions::isCommit);
            log.warn("A rollback pinned " + subject + " at " + Revisions.shortened(pinned)
                    + ", so no later commit is deployed. To unpin it, set its targetRevision again"
                    + (moves && unpinned.size() == 1
                            ? ", with an apply that sets " + argument("revision") + " to " + former + "."
                            : "; it was " + Revisions.shortened(former) + "."));
        }
    }

    /**
     * Warns of a change that deploys a release which was rolled back.
     *
     * @param revisions the commits that it deploys; none where they are not known
     */
    public void warnOfReturn(
            Subject subject,
            JsonNode live,
            JsonNode desired,
            List<String> revisions,
            Set<String> secretPaths,
            RunLog log) {
        List<String> targets = new ApplicationState(desired).targetRevisions();
        List<String> known = revisions.isEmpty() ? targets : revisions;
        boolean returnedAlready = HistoryEntry.history(live).stream()
                .limit(1)
                .anyMatch(newest -> newest.id() > after && newest.is(new ApplicationState(desired).sources(), known));
        if (returnedAlready) {
            return;
        }
        if (hasAbandoned(desired, known, secretPaths)) {
            log.warn(subject + " returns to " + Revisions.shortened(known) + ", a release that was rolled back.");
        } else if (revisions.isEmpty() && targets.equals(unpinned)) {
            abandoned.stream()
                    .map(Abandoned::revisions)
                    .filter(commits -> hasAbandoned(desired, commits, secretPaths))
                    .findFirst()
                    .ifPresent(commits -> log.warn(subject + " was rolled back from " + Revisions.shortened(commits)
                            + ", and returns to that release unless its targetRevision now names another commit."));
        }
    }

    /** @param fingerprint of its sources, which may hold secrets */
    public record Abandoned(List<String> revisions, String fingerprint) {
        static Abandoned of(JsonNode application, List<String> revisions, Set<String> secretPaths) {
            ObjectNode spec = application.path("spec").<ObjectNode>deepCopy().retain("source", "sources");
            ApplicationState.writtenSources(spec).forEach(source -> source.remove("targetRevision"));
            return new Abandoned(
                    revisions,
                    Redaction.fingerprint(
                            Json.object().set("spec", RecordedSources.lossy(SpecNormalizer.ofApplication(spec))),
                            secretPaths));
        }
    }
}
