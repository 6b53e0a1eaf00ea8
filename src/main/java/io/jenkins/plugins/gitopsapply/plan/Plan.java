package io.jenkins.plugins.gitopsapply.plan;

import java.util.List;
import java.util.stream.Stream;

/**
 * Everything that an apply would do.
 *
 * @param target the server or repository, as a URL without credentials
 * @param digest names this plan; see {@link Digest}
 * @param goals how the digest of any plan with this end state begins
 */
public record Plan(String target, List<Change> changes, String digest, List<String> goals) {
    public Plan {
        changes = List.copyOf(changes);
        goals = List.copyOf(goals);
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
                List.of(exact, Digest.ofGoal(target, goal.stream())));
    }

    public boolean changed() {
        return changes.stream().anyMatch(change -> change.action() != Change.Action.NONE);
    }

    /** Whether this is the plan that was approved, or that plan's end state is already reached. */
    public boolean honours(String approved) {
        return digest.equals(approved)
                || (changes.stream().noneMatch(Change::differs)
                        && goals.stream().anyMatch(approved::startsWith));
    }
}
