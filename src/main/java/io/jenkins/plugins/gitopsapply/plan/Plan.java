package io.jenkins.plugins.gitopsapply.plan;

import java.util.List;

/**
 * Everything that an apply would do.
 *
 * @param target the server or repository, as a URL without credentials
 * @param digest names this plan; see {@link Digest}
 */
public record Plan(String target, List<Change> changes, String digest) {
    public Plan {
        changes = List.copyOf(changes);
    }

    /** @param goal describes the end state that was asked for, whatever is live now, and holds no secret */
    public static Plan of(String target, List<String> goal, List<Change> changes) {
        return new Plan(target, changes, Digest.of(target, goal, changes));
    }

    public boolean changed() {
        return changes.stream().anyMatch(change -> change.action() != Change.Action.NONE);
    }

    /** Whether this is the plan that was approved, or that plan's end state is already reached. */
    public boolean honours(String approved) {
        return digest.equals(approved) || (!changed() && Digest.sameGoal(digest, approved));
    }
}
