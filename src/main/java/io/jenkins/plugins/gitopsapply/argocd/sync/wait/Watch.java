package io.jenkins.plugins.gitopsapply.argocd.sync.wait;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Progress;
import java.util.List;
import java.util.Optional;

/** Something to wait for. It holds no secret, and is stored as JSON while a Pipeline waits. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = DeployWait.class, name = "deploy"),
    @JsonSubTypes.Type(value = DeployWithRollback.class, name = "guarded-deploy"),
    @JsonSubTypes.Type(value = RollbackWait.class, name = "rollback"),
    @JsonSubTypes.Type(value = DeletionWait.class, name = "deletion"),
    @JsonSubTypes.Type(value = GenerationWait.class, name = "generation"),
    @JsonSubTypes.Type(value = ChildrenWait.class, name = "children")
})
public sealed interface Watch
        permits DeployWait, DeletionWait, DeployWithRollback, RollbackWait, GenerationWait, ChildrenWait {
    Subject subject();

    Seen look(ArgoCdClient client);

    /**
     * Where it stands when a look at it has failed.
     *
     * @param lasting false where the next look may succeed
     */
    default Progress unread(Explanation why, boolean lasting) {
        return new Progress(
                subject(),
                lasting ? Progress.State.FAILED : Progress.State.WAITING,
                "could not be checked: " + why.cause(),
                why.details(),
                why.remedy(),
                null);
    }

    /** The rollback that would be missing if the run ended now, as a sentence. */
    default Optional<String> undone() {
        return Optional.empty();
    }

    /** The object whose spec its next look may write. */
    default Optional<Subject> writes() {
        return Optional.empty();
    }

    /** Stops what it started, when the run is cut short, and says what it did. */
    default List<String> abandon(ArgoCdClient client) {
        return List.of();
    }

    /** Whether the run must go on for its sake after another has failed. */
    default boolean mustBeSeenThrough() {
        return false;
    }

    /** @param next what to look at next time, if it is still waiting */
    record Seen(Watch next, Progress progress) {}
}
