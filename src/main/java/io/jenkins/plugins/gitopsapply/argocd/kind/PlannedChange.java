package io.jenkins.plugins.gitopsapply.argocd.kind;

import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.Write;
import java.util.List;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * What is to be done about one object. It cannot hold a write that its change does not show.
 *
 * @param goal the end state that was asked for, without secrets, for the plan's digest; empty where
 *     nothing was asked of this object
 */
@Restricted(NoExternalUse.class)
public record PlannedChange(Change change, String goal, List<Write> writes) {
    public PlannedChange {
        writes = List.copyOf(writes);
        for (Write write : writes) {
            if (change.action() == Change.Action.NONE || !write.subjects().equals(List.of(change.subject()))) {
                throw new IllegalArgumentException("The plan shows no change for a write of " + write.subjects());
            }
        }
    }

    public static PlannedChange absent(Subject subject) {
        return delete(Change.of(subject, Change.Action.NONE, Comparison.SAME), List.of());
    }

    public static PlannedChange delete(Change change, List<Write> writes) {
        return new PlannedChange(change, change.subject() + " is absent", writes);
    }

    /** A change that others bring about. It is no part of the goal, which must stay the same once it is done. */
    public static PlannedChange consequence(Change change, List<Write> writes) {
        return new PlannedChange(change, "", writes);
    }
}
