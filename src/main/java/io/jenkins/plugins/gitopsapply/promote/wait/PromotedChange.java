package io.jenkins.plugins.gitopsapply.promote.wait;

import static java.util.Objects.requireNonNullElse;

import io.jenkins.plugins.gitopsapply.git.BranchHistory;
import io.jenkins.plugins.gitopsapply.git.LoggedCommit;
import io.jenkins.plugins.gitopsapply.git.RevisionMatch;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.promote.edit.ValueLocation;
import io.jenkins.plugins.gitopsapply.promote.repository.BranchAddress;
import io.jenkins.plugins.gitopsapply.promote.repository.ConfigBranches;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * What a promotion set for one target, and in which commit.
 *
 * @param images that the target's workloads must name once it is live
 */
@Restricted(NoExternalUse.class)
public record PromotedChange(
        BranchAddress branch, String commit, List<ValueLocation> values, List<String> images, UnnamedImages unnamed) {
    private static final int MOST_SEARCHED = 200;

    public PromotedChange {
        values = List.copyOf(values);
        images = List.copyOf(images);
        // A stored wait may lack the key.
        unnamed = requireNonNullElse(unnamed, UnnamedImages.NONE);
    }

    PromotedChange movedTo(String other) {
        return new PromotedChange(branch, other, values, images, unnamed);
    }

    /** Whether a revision that a controller reports has this change. Git is asked unless it is this very commit. */
    public Presence presenceIn(String revision, PollContext context) {
        if (revision.equals(commit) || !Revisions.isCommit(revision)) {
            return new Presence(revision.equals(commit) ? RevisionMatch.SAME : RevisionMatch.UNKNOWN, Optional.empty());
        }
        BranchHistory history =
                context.client(ConfigBranches.class).open(branch).history();
        BranchHistory.Relation relation = history.compare(revision, commit, files());
        boolean replaced = !relation.changedPaths().isEmpty()
                && differsIn(revision, history).isPresent();
        return new Presence(
                relation.match(), replaced ? Optional.of(describeReplacement(history, revision)) : Optional.empty());
    }

    private List<String> files() {
        return values.stream().map(ValueLocation::file).distinct().toList();
    }

    private Optional<ValueLocation> differsIn(String revision, BranchHistory history) {
        Snapshot promoted = history.at(commit);
        Snapshot later = history.at(revision);
        Set<String> changed = Set.copyOf(later.changedPaths(promoted));
        return values.stream()
                .filter(value ->
                        changed.contains(value.file()) && !value.readIn(later).equals(value.readIn(promoted)))
                .findFirst();
    }

    /** Names the first commit after this one that has another value. */
    private String describeReplacement(BranchHistory history, String revision) {
        var later = new ArrayDeque<LoggedCommit>();
        history.log()
                .takeWhile(each -> !each.id().equals(commit))
                .limit(MOST_SEARCHED)
                .forEach(later::push);
        return later.stream()
                .flatMap(each -> differsIn(each.id(), history)
                        .map(value -> "commit " + Revisions.shortened(each.id()) + " by " + each.author()
                                + " has changed " + value)
                        .stream())
                .findFirst()
                .orElse("commit " + Revisions.shortened(revision) + " has other values");
    }

    /** @param replacement names the later commit that changed one of the values, as the end of a sentence */
    public record Presence(RevisionMatch match, Optional<String> replacement) {
        public boolean holds() {
            return match.hasChange(replacement::isEmpty);
        }
    }
}
