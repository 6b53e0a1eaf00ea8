package io.jenkins.plugins.gitopsapply.argocd.sync;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.argocd.client.Client;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Progress;
import java.util.List;
import java.util.Optional;

/** Something to wait for. It holds no secret, and is stored as JSON while a Pipeline waits. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Deploy.class, name = "deploy"),
    @JsonSubTypes.Type(value = GuardedDeploy.class, name = "guarded-deploy"),
    @JsonSubTypes.Type(value = Rollback.class, name = "rollback"),
    @JsonSubTypes.Type(value = Deletion.class, name = "deletion"),
    @JsonSubTypes.Type(value = Generation.class, name = "generation"),
    @JsonSubTypes.Type(value = Children.class, name = "children")
})
public sealed interface Watch permits Deploy, Deletion, GuardedDeploy, Rollback, Generation, Children {
    Subject subject();

    Seen look(Client client);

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
    default List<String> abandon(Client client) {
        return List.of();
    }

    /** Whether the run must go on for its sake after another has failed. */
    default boolean mustBeSeenThrough() {
        return false;
    }

    /** @param next what to look at next time, if it is still waiting */
    record Seen(Watch next, Progress progress) {}
}
