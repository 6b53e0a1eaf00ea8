package io.jenkins.plugins.gitopsapply.run.wait;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Something that a run waits for. It is a record without secrets, which is stored as JSON under its {@link
 * JsonTypeName} while a Pipeline waits. {@link AllOf}, {@link Sequence} and {@link OnFailure} join conditions.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@Restricted(NoExternalUse.class)
public interface WaitCondition {
    static WaitCondition read(JsonNode stored, Operation operation) {
        var types = new ArrayList<Class<?>>(List.of(AllOf.class, Sequence.class, OnFailure.class));
        types.addAll(operation.conditionTypes());
        return Json.convert(stored, WaitCondition.class, types);
    }

    /** The objects that its next poll reports on. */
    List<Subject> subjects();

    /**
     * Reads where things stand, and may take the next step towards the goal. It must be safe to repeat, as happens
     * after a restart. A transient failure only means another poll later.
     */
    PollResult poll(PollContext context);

    /** As {@link #poll}, when its time is up: it only reads, and waits for nothing. */
    default PollResult pollLast(PollContext context) {
        return poll(context);
    }

    /** Where its objects stand when a poll has thrown. The state is WAITING where the next poll may succeed. */
    default List<Progress> afterError(Explanation error, Progress.State state) {
        return subjects().stream()
                .map(subject -> new Progress(
                                subject,
                                state,
                                "could not be checked: " + error.cause(),
                                error.details(),
                                error.remedy(),
                                null)
                        .withCode(error.code()))
                .toList();
    }

    /** This condition, given the last result of the one before it in a {@link Sequence}. */
    default WaitCondition after(PollResult previous) {
        return this;
    }

    /** The objects that its next poll may write, and that must be locked for it. */
    default List<Subject> writes() {
        return List.of();
    }

    /** The limit that holds in place of the run's timeout, for as long as this is what the run waits for. */
    default Optional<TimeLimit> timeLimit() {
        return Optional.empty();
    }

    /** The rollbacks that would be missing if the run ended now, a sentence each. */
    default List<String> undone() {
        return List.of();
    }

    /** Whether the run must go on for its sake after another object has failed. */
    default boolean mustFinish() {
        return false;
    }

    /** Stops what it started, when the deadline or an abort ends the run. Returns what it did, a sentence each. */
    default List<String> cancel(PollContext context) {
        return List.of();
    }
}
