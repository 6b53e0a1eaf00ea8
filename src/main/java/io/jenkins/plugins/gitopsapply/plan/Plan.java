package io.jenkins.plugins.gitopsapply.plan;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Everything that an apply would do.
 *
 * @param target the server or repository, as a URL without credentials
 * @param digest names this plan; see {@link Digest}
 * @param goals how the digest of any plan with this end state begins
 * @param bound the objects whose previewed content is part of the digest
 * @param warnings why the apply will probably fail, with secrets masked; they are no part of the digest
 */
@Restricted(NoExternalUse.class)
public record Plan(
        String target,
        List<Change> changes,
        String digest,
        List<String> goals,
        List<Subject> bound,
        List<String> warnings) {
    public Plan {
        changes = List.copyOf(changes);
        goals = List.copyOf(goals);
        bound = List.copyOf(bound);
        warnings = List.copyOf(warnings);
    }

    public Plan(String target, List<Change> changes, String digest, List<String> goals, List<Subject> bound) {
        this(target, changes, digest, goals, bound, List.of());
    }

    /** @param goal describes the end state that was asked for, whatever is live now, and holds no secret */
    public static Plan of(String target, List<String> goal, List<Change> changes) {
        return of(target, goal, List.of(), changes);
    }

    /** @param commits are part of the end state too, but an earlier plan may not have been able to name them */
    public static Plan of(String target, List<String> goal, List<String> commits, List<Change> changes) {
        String exact = Digest.ofGoal(target, Stream.concat(goal.stream(), commits.stream()));
        return new Plan(
                target,
                changes,
                exact + Digest.ofChanges(changes),
                List.of(exact, Digest.ofGoal(target, goal.stream())),
                List.of());
    }

    /** This plan, with a digest that also names what these objects' sources held when they were previewed. */
    public Plan boundTo(PreviewedContents contents) {
        return new Plan(target, changes, digest + contents.suffix(), goals, contents.subjects(), warnings);
    }

    public Plan withWarnings(List<String> value) {
        return new Plan(target, changes, digest, goals, bound, value);
    }

    public boolean changed() {
        return changes.stream().anyMatch(change -> change.action() != Change.Action.NONE);
    }

    /** Whether this is the plan that was approved, or that plan's end state is already reached. */
    public boolean matchesApproved(String approved) {
        return digest.equals(approved)
                || (changes.stream().noneMatch(Change::differs)
                        && goals.stream().anyMatch(approved::startsWith));
    }

    /** What has changed since an approved plan that this one does not match, as far as the two digests tell. */
    public String difference(String approved) {
        if (!bound.isEmpty()
                && PreviewedContents.withoutSuffix(approved).equals(PreviewedContents.withoutSuffix(digest))) {
            return "the source of " + bound.stream().map(Subject::toString).collect(joining(" or "))
                    + " has changed since its preview";
        }
        return goals.stream().anyMatch(approved::startsWith)
                ? "a live object or a commit has changed since"
                : "the input, the server or a commit has changed since";
    }
}
