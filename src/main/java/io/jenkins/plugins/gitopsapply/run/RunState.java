package io.jenkins.plugins.gitopsapply.run;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.report.Outcome;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.run.wait.TimeLimit;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * How far a run has come, with all that one phase hands to the next. It holds no secret, so Jenkins stores it as JSON.
 *
 * @param planId in the write phase, the id under which the {@link PreparedPlans} of the agent keep the plan
 * @param repeatable in the write phase, see {@link Operation#findsItsOwnWrites}
 * @param pending in the wait phase and after it, the {@link WaitCondition} that is left
 * @param undone what to tell if the run is cut short now, when the agent may be out of reach
 * @param timeLimit that of the pending condition
 * @param endMillis the deadline in epoch milliseconds, once a time limit has moved it; until then 0
 * @param formatVersion 0 in a state of format 1, which had no such key
 */
@Restricted(NoExternalUse.class)
public record RunState(
        RunPhase phase,
        Report report,
        @Nullable String planId,
        boolean repeatable,
        JsonNode pending,
        List<String> undone,
        @Nullable TimeLimit timeLimit,
        long endMillis,
        int formatVersion) {
    private static final int FORMAT_VERSION = 2;

    public RunState {
        // Format 1 stored only runs that were waiting.
        phase = requireNonNullElse(phase, RunPhase.WAIT);
        undone = List.copyOf(requireNonNullElse(undone, List.of()));
    }

    private static RunState of(RunPhase phase, Report report) {
        return new RunState(phase, report, null, false, NullNode.getInstance(), List.of(), null, 0, FORMAT_VERSION);
    }

    public static RunState planning(RunOptions options) {
        return of(RunPhase.PLAN, options.startReport());
    }

    /** What a run may have been doing that format 1 stored without a state. */
    public static RunState writingUnknownPlan(RunOptions options) {
        return of(RunPhase.WRITE, options.startReport());
    }

    static RunState writing(Report report, String planId, boolean repeatable) {
        return new RunState(
                RunPhase.WRITE, report, planId, repeatable, NullNode.getInstance(), List.of(), null, 0, FORMAT_VERSION);
    }

    static RunState waiting(Report report, JsonNode pending, List<String> undone, @Nullable TimeLimit timeLimit) {
        return new RunState(RunPhase.WAIT, report, null, false, pending, undone, timeLimit, 0, FORMAT_VERSION);
    }

    RunState endingAt(long millis) {
        return new RunState(phase, report, planId, repeatable, pending, undone, timeLimit, millis, formatVersion);
    }

    static RunState succeeded(Report report, RunLog log) {
        return ended(log.addTo(report).shown(log.secrets(), log::shown).ended(Outcome.SUCCEEDED, null));
    }

    /** Ends a run with what was thrown. */
    public static RunState failed(Report report, Throwable thrown, RunLog log) {
        Explanation why = log.explain(thrown);
        Outcome outcome = why.code() == ErrorCode.ABORTED ? Outcome.ABORTED : Outcome.FAILED;
        return ended(log.addTo(report).shown(log.secrets(), log::shown).ended(outcome, why));
    }

    private static RunState ended(Report report) {
        return of(RunPhase.DONE, report);
    }

    /** Adds to the error of a run that has failed. */
    RunState withErrorDetails(List<String> lines, RunLog log) {
        return ended(report.withErrorDetails(lines.stream().map(log::shown).toList()));
    }

    /** This failed run, with more about objects that it waited for. */
    RunState withProgress(List<Progress> latest) {
        return ended(report.withProgress(latest));
    }

    /** This failed run, before it has cleaned up what it had in that earlier state. */
    RunState undoing(RunState earlier) {
        return new RunState(
                RunPhase.UNDO,
                report,
                earlier.planId,
                false,
                earlier.pending,
                List.of(),
                earlier.timeLimit,
                0,
                FORMAT_VERSION);
    }

    /** What is left to wait for. */
    WaitCondition condition(Operation operation) {
        return WaitCondition.read(formatVersion < FORMAT_VERSION ? operation.migrateWait(pending) : pending, operation);
    }

    public boolean finished() {
        return phase == RunPhase.DONE;
    }
}
