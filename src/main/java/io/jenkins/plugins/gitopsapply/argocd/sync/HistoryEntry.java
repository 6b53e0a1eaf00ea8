package io.jenkins.plugins.gitopsapply.argocd.sync;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdAnnotations;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** An entry of an Application's history: the sources and commits of a sync that succeeded. */
@Restricted(NoExternalUse.class)
public record HistoryEntry(JsonNode entry) {
    /** Those that can be written back into the spec, newest first. A hydrator's commits are not the spec's to name. */
    public static List<HistoryEntry> history(JsonNode application) {
        return Json.items(application.at("/status/history"))
                .map(HistoryEntry::new)
                .filter(release -> !application.path("spec").has("sourceHydrator")
                        && release.revisions().size() == release.sources().size())
                .sorted(Comparator.comparingLong(HistoryEntry::id).reversed())
                .toList();
    }

    public static Optional<HistoryEntry> numbered(long id, JsonNode application) {
        return history(application).stream()
                .filter(release -> release.id() == id)
                .findFirst();
    }

    /** The last one before what the application is, or has been trying to become. */
    public static Optional<HistoryEntry> previous(JsonNode application) {
        List<HistoryEntry> history = history(application);
        if (history.isEmpty()) {
            return Optional.empty();
        }
        HistoryEntry newest = history.get(0);
        return newest.is(new ApplicationState(application).sources(), intendedRevisions(application))
                ? history.stream().filter(release -> !release.is(newest)).findFirst()
                : Optional.of(newest);
    }

    /** The commits that an application is at, or has been trying to reach. */
    public static List<String> intendedRevisions(JsonNode application) {
        OperationState last = new ApplicationState(application).operation();
        return last.whole() && !last.succeeded()
                ? last.revisions()
                : history(application).stream()
                        .findFirst()
                        .map(HistoryEntry::revisions)
                        .orElse(List.of());
    }

    public boolean automated() {
        return entry.at("/initiatedBy/automated").asBoolean();
    }

    public boolean is(HistoryEntry other) {
        return is(other.sources(), other.revisions());
    }

    public long id() {
        return entry.path("id").asLong();
    }

    public List<String> revisions() {
        return ApplicationState.revisions(entry);
    }

    /** Whether it deployed this commit, given by its first characters, or had this targetRevision. */
    public boolean names(String revision) {
        return revisions().stream()
                        .anyMatch(commit -> commit.equals(revision)
                                || (revision.matches("[0-9a-f]{7,}") && commit.startsWith(revision)))
                || sources().stream()
                        .anyMatch(source -> Json.text(source, "/targetRevision").equals(revision));
    }

    /** Whether these sources at these commits would deploy the same, however they name the commits. */
    public boolean is(List<JsonNode> sources, List<String> revisions) {
        return revisions().equals(revisions) && RecordedSources.sameButForRevisions(sources(), sources);
    }

    private List<JsonNode> sources() {
        return ApplicationState.sources(entry);
    }

    /** A copy of an application with these sources, held at these commits: a branch would deploy the bad commit again. */
    public ObjectNode restoredIn(JsonNode application) {
        ObjectNode restored = application.deepCopy();
        ObjectNode spec = restored.withObjectProperty("spec").remove(List.of("source", "sources"));
        String key = entry.path("sources").isEmpty() ? "source" : "sources";
        spec.set(key, entry.path(key).deepCopy());
        List<ObjectNode> sources = ApplicationState.writtenSources(spec);
        List<ObjectNode> present = ApplicationState.writtenSources(application.path("spec"));
        for (int i = 0; i < sources.size(); i++) {
            if (sources.size() == present.size()) {
                RecordedSources.restoreNulls(
                        present.get(i).at("/helm/valuesObject"), sources.get(i).at("/helm/valuesObject"));
            }
            sources.get(i).put("targetRevision", revisions().get(i));
        }
        return restored;
    }

    /**
     * What to save in place of a live application: this release, with a record of the rollback.
     *
     * @param abandoned the commits that it takes the place of
     */
    public ObjectNode replacing(JsonNode live, List<String> abandoned, Set<String> secretPaths) {
        ObjectNode restored = restoredIn(live).retain("metadata", "spec");
        restored.withObject("/metadata/annotations")
                .put(ArgoCdAnnotations.ROLLBACK, Json.write(RollbackRecord.of(this, live, abandoned, secretPaths)));
        return restored;
    }

    /** Such as "4f2a91c (history entry 3)". */
    @Override
    public String toString() {
        return Revisions.shortened(revisions()) + " (history entry " + id() + ")";
    }
}
