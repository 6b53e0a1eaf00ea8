package io.jenkins.plugins.gitopsapply.run.wait;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Durations;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.diagnosis.Diagnoses;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Waits for a condition, and starts a recovery if it fails. It gives the condition up while a third of the timeout is
 * left, so that one deadline covers both.
 */
@JsonTypeName("on-failure")
@Restricted(NoExternalUse.class)
public record OnFailure(WaitCondition attempt, Recovery recovery) implements WaitCondition {
    private static final int RESERVED_PART = 3;

    /** The part of a timeout that is not kept for the recovery. */
    public static Duration timeForAttempt(Duration timeout) {
        return timeout.minus(timeout.dividedBy(RESERVED_PART));
    }

    @Override
    public List<Subject> subjects() {
        return attempt.subjects();
    }

    @Override
    public PollResult poll(PollContext context) {
        PollResult result = recovery.obstacle().isPresent() ? attempt.poll(context) : pollInTime(context);
        return recoverIfFailed(Diagnoses.ofFailed(result, context), context);
    }

    private PollResult pollInTime(PollContext context) {
        Duration timeout = context.run().options().timeout();
        Duration reserve = timeout.minus(timeForAttempt(timeout));
        Duration left = context.run().deadline().remaining().minus(reserve);
        if (left.isNegative()) {
            return giveUp(context, timeout.minus(reserve));
        }
        try {
            return attempt.poll(context.within(left));
        } catch (Deadline.TimedOut e) {
            return giveUp(context, timeout.minus(reserve));
        }
    }

    private PollResult giveUp(PollContext context, Duration allowed) {
        // A read that hangs must not use up the time of the other objects' recoveries.
        Duration limit = context.run().deadline().remaining().dividedBy(RESERVED_PART);
        return attempt.pollLast(context.within(limit))
                .change(
                        Progress.State.WAITING,
                        last -> last.failing(
                                        "was not ready after " + Durations.format(allowed) + ": it " + last.summary())
                                .withCode(ErrorCode.TIMED_OUT));
    }

    private PollResult recoverIfFailed(PollResult result, PollContext context) {
        Optional<Progress> failure = result.failure();
        if (failure.isEmpty()) {
            return result.withNext(new OnFailure(result.next(), recovery));
        }
        return recovery.obstacle()
                .or(() -> failure.filter(progress -> progress.code() == ErrorCode.SUPERSEDED)
                        .map(progress -> "that would undo someone else's change."))
                .map(reason -> result.change(Progress.State.FAILED, failed -> Recovery.declined(failed, reason)))
                .orElseGet(() -> withReady(
                        result, recovery.start(result.next(), withOtherFailures(failure.get(), result), context)));
    }

    /** What has become ready in the poll that failed must not stay waiting in the report. */
    private static PollResult withReady(PollResult failed, PollResult recovering) {
        List<Progress> ready = failed.progress().stream()
                .filter(each -> each.state() == Progress.State.READY)
                .toList();
        return new PollResult(recovering.next(), Progress.latest(ready, recovering.progress()), recovering.interval());
    }

    @Override
    public List<Progress> afterError(Explanation error, Progress.State state) {
        return attempt.afterError(error, state).stream()
                .map(each -> state == Progress.State.FAILED ? Recovery.declined(each, "its state is not known.") : each)
                .toList();
    }

    @Override
    public WaitCondition after(PollResult previous) {
        return new OnFailure(attempt.after(previous), recovery);
    }

    @Override
    public List<Subject> writes() {
        return attempt.writes();
    }

    @Override
    public List<String> undone() {
        String reason = recovery.obstacle().orElse("the run ended first.");
        return subjects().stream()
                .map(subject -> subject + " was not rolled back: " + reason)
                .toList();
    }

    @Override
    public boolean mustFinish() {
        return recovery.obstacle().isEmpty();
    }

    @Override
    public List<String> cancel(PollContext context) {
        return attempt.cancel(context);
    }

    private static Progress withOtherFailures(Progress first, PollResult result) {
        Progress all = first;
        for (Progress other : result.progress()) {
            if (other.state() == Progress.State.FAILED && !other.equals(first)) {
                all = all.withDetail(other.explanation().cause());
            }
        }
        return all;
    }
}
