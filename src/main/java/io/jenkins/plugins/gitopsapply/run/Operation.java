package io.jenkins.plugins.gitopsapply.run;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.Serializable;
import java.util.List;
import java.util.Set;

/** A request, with its credentials, as plain values that can be sent to an agent but are never stored. */
public interface Operation extends Serializable {
    /** The values that must never be shown. */
    List<String> secrets();

    /** Names the objects that it may write, so that builds can take turns. It writes nothing. */
    Set<String> claims(RunContext context);

    /** Whether the next look may write an object, as a rollback does. It contacts no server. */
    default boolean writesOnLook(JsonNode pending) {
        return false;
    }

    /** What the run has promised and would not have done if it ended now, a sentence each. It contacts no server. */
    default List<String> undone(JsonNode pending) {
        return List.of();
    }

    /** Names the objects that such a look may write. */
    default Set<String> claims(JsonNode pending, RunContext context) {
        return Set.of();
    }

    /** Reads, validates and observes. It writes nothing. */
    PreparedPlan plan(RunContext context);

    /**
     * Takes one look at what is being waited for, and may take the next step towards it. It must be safe to repeat with
     * the same {@code pending}, as happens after a restart. A transient failure only means another look later.
     */
    PollResult look(JsonNode pending, RunContext context);

    /**
     * Stops what it started, after the deadline or an abort has cut the wait short. The context's deadline is a new one,
     * of a second or so.
     *
     * @return what was done, a sentence each
     */
    default List<String> abandon(JsonNode pending, RunContext context) {
        return List.of();
    }
}
