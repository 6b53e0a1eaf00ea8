package io.jenkins.plugins.gitopsapply.review.source;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.promote.edit.ChangedFiles;
import java.util.List;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Which applications the files that a request changes can reach. Threads may share it. */
@Restricted(NoExternalUse.class)
public final class TouchedApplications {
    private final ComparedCommits commits;
    private final List<ChangedFiles> inRequest;
    private final List<ChangedFiles> afterMerge;
    private final List<ChangedFiles> changedOnBase;

    public TouchedApplications(ComparedCommits commits) {
        this.commits = commits;
        List<String> changed = commits.mergeBase().changedPaths(commits.head());
        List<String> later = commits.mergeBase().changedPaths(commits.tip());
        // A file that is deleted is read only before, and one that is added only after.
        this.inRequest = seenFrom(changed, commits.mergeBase(), commits.head());
        this.afterMerge = later.isEmpty() ? List.of() : seenFrom(changed, commits.tip());
        this.changedOnBase = seenFrom(later, commits.mergeBase(), commits.tip());
    }

    private static List<ChangedFiles> seenFrom(List<String> changed, Snapshot... snapshots) {
        return changed.isEmpty()
                ? List.of()
                : Stream.of(snapshots)
                        .map(snapshot -> new ChangedFiles(snapshot, changed))
                        .toList();
    }

    public boolean includes(JsonNode application) {
        return includesAtHead(application) || reaches(afterMerge, application);
    }

    /** False for one that reads a changed file only through what the base branch has got since the merge base. */
    public boolean includesAtHead(JsonNode application) {
        return reaches(inRequest, application);
    }

    /** Whether the base branch may have changed the application since the merge base. */
    public boolean isBehindFor(JsonNode application) {
        return reaches(changedOnBase, application);
    }

    private synchronized boolean reaches(List<ChangedFiles> changes, JsonNode application) {
        return commits.isReadBy(application)
                && changes.stream().anyMatch(files -> files.mayReach(application, commits::isBase));
    }
}
