package io.jenkins.plugins.gitopsapply.run;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Durations;
import io.jenkins.plugins.gitopsapply.net.Threads;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.run.wait.TimeLimit;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The state machine of one run. It has no thread of its own: a front end calls {@link #advance} until the state is
 * finished, and pauses in between. A front end that stores the state must have done so before it advances a state of
 * a new phase. Nothing is thrown: every outcome is a report.
 */
@Restricted(NoExternalUse.class)
public final class RunDriver implements AutoCloseable {
    /** How long a run may clean up, so that a step still ends within two seconds of its deadline. */
    public static final Duration CLEANUP_TIME = Duration.ofMillis(1_400);

    private static final Duration ANSWER_TIME = Duration.ofMillis(300);
    private static final Duration LOCK_PAUSE = Duration.ofMillis(250);

    private final Runner runner;

    private final WaitTracker tracker;
    private final ResourceLocks locks = new ResourceLocks();

    /** Replaced when a {@link TimeLimit} moves the deadline. */
    private RunContext context;

    /** Kept while another run has one of them, since naming them can take requests. */
    private @Nullable Set<String> wantedLocks;

    private boolean aborted;
    private @Nullable Thread working;

    public RunDriver(Runner runner, RunContext context) {
        this.runner = runner;
        this.context = context;
        this.tracker = new WaitTracker(context);
    }

    /** Holds this thread until the run has ended. An interrupt aborts the run, and stays set. */
    public static Report run(Runner runner, RunContext context) {
        return run(runner, context, report -> {});
    }

    /** @param beforeWrites is given, before the first write, the report that holds if this JVM dies */
    public static Report run(Runner runner, RunContext context, Consumer<Report> beforeWrites) {
        try (var driver = new RunDriver(runner, context)) {
            RunState state = RunState.planning(context.options());
            while (!state.finished()) {
                if (state.phase() == RunPhase.WRITE) {
                    beforeWrites.accept(
                            state.report().withUnknownWrites().shown(context.secrets(), context.log()::shown));
                }
                Transition next = driver.advance(state);
                state = next.state();
                try {
                    TimeUnit.NANOSECONDS.sleep(next.pause().toNanos());
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                }
            }
            return state.report();
        }
    }

    /** The state to go on from, in a new JVM. Only the write phase of most operations cannot be repeated. */
    public RunState resume(RunState stored) {
        if (stored.endMillis() != 0) {
            moveDeadline(stored);
        }
        String limit = Durations.format(context.deadline().remaining());
        switch (stored.phase()) {
            case PLAN -> context.log().event("Planning again after a restart, for at most " + limit + ".");
            case WAIT -> {
                context.log().event("Waiting again after a restart, for at most " + limit + ".");
                context.log().doing("no status has been read since the restart");
                tracker.notePollLost();
            }
            case WRITE -> {
                if (stored.repeatable()) {
                    return resume(RunState.planning(context.options()));
                }
                return writesUnknown(
                        stored,
                        new Failure(
                                ErrorCode.INTERRUPTED,
                                "Jenkins restarted before this step had finished its writes.",
                                "Run it again. What is already done is not repeated."));
            }
            case UNDO, DONE -> {}
        }
        return stored;
    }

    /** From any thread: interrupts the call that is under way, and lets no other begin but the one that cleans up. */
    public synchronized void abort() {
        aborted = true;
        if (working != null) {
            working.interrupt();
        }
    }

    /** Blocks for the calls of one phase, or of one poll. */
    public Transition advance(RunState state) {
        if (state.phase() == RunPhase.UNDO) {
            return Transition.now(Threads.despiteInterrupt(() -> undo(state)));
        }
        Transition next;
        setWorking(Thread.currentThread());
        try {
            next = switch (state.phase()) {
                case PLAN -> plan(state);
                case WRITE -> Transition.now(followTimeLimit(state, write(state)));
                case WAIT -> poll(state);
                case UNDO, DONE -> Transition.now(state);
            };
        } catch (RuntimeException | Error e) {
            next = Transition.now(fail(state, e));
        } finally {
            setWorking(null);
        }
        // What a plan has seen must not change before its writes.
        if (next.state().phase() != RunPhase.WRITE) {
            locks.unlock();
        }
        return next;
    }

    /** Ends the run from this state, as when it cannot be stored. The result may still need {@link #advance}. */
    public RunState fail(RunState state, Throwable why) {
        return switch (state.phase()) {
            case PLAN -> RunState.failed(state.report(), why, context.log());
            case WRITE -> RunState.failed(state.report(), why, context.log()).undoing(state);
            case WAIT -> tracker.stop(state, why).undoing(state);
            case UNDO, DONE -> state;
        };
    }

    private Transition plan(RunState state) {
        Operation operation = operation();
        if (context.options().action().writes()) {
            Optional<String> obstacle = lock(operation, operation::locks);
            if (obstacle.isPresent()) {
                context.deadline().check(obstacle.get());
                return new Transition(state, context.deadline().atMost(LOCK_PAUSE));
            }
        }
        context.deadline().check("the step could not start");
        // The agent has the console now, with reminders of its own.
        context.log().close();
        return Transition.now(followTimeLimit(
                state, call(context, operation, RunState.class, remote -> PhaseWork.plan(operation, remote))));
    }

    private RunState write(RunState state) {
        String planId = requireNonNull(state.planId());

        // It fails, while it is still known that nothing was written, if the agent or a credential has gone.
        Operation operation = operation();
        context.deadline().check("nothing was written");
        RunState written;
        try {
            written = call(context, operation, RunState.class, remote -> PhaseWork.write(planId, remote));
        } catch (RuntimeException | Error e) {
            return writesUnknown(state, e);
        }
        if (written.phase() == RunPhase.PLAN) {
            throw new Failure(
                    ErrorCode.INTERRUPTED,
                    "The agent no longer has this step's plan, so it has probably restarted.",
                    "Nothing was written. Run it again.");
        }
        return written;
    }

    private RunState writesUnknown(RunState state, Throwable why) {
        Report report = state.report().withUnknownWrites();
        if (report.writesUnknown()) {
            context.log().warn("It is unknown what this step wrote. A new plan shows what is left to do.");
        }
        return RunState.failed(report, why, context.log());
    }

    private Transition poll(RunState state) {
        if (state.report().waits().isEmpty()) {
            context.log().doing("no status has been read yet");
        }
        PollAttempt attempt;
        try {
            Operation operation = operation();
            WaitCondition condition = state.condition(operation);
            List<Subject> written = condition.writes();
            if (!written.isEmpty()
                    && lock(operation, remote -> operation.locks(written, remote))
                            .isPresent()) {
                return pauseOrTimeOut(state, LOCK_PAUSE);
            }
            // A poll under a time limit may end that limit, and then goes on with the whole timeout.
            attempt = poll(
                    state.timeLimit() == null
                            ? context
                            : context.within(context.options().timeout()),
                    operation,
                    condition);
            // The credential may have been replaced, and the old one revoked, while this poll was under way.
            if (attempt.wasDenied() && !operation().secrets().equals(operation.secrets())) {
                tracker.notePollLost();
                return pauseOrTimeOut(state, Duration.ZERO);
            }
            if (state.timeLimit() != null && mayPass(attempt.error())) {
                attempt = attempt.toBeRetried();
            }
        } catch (Deadline.Aborted e) {
            throw e;
        } catch (Failure e) {
            PollAttempt failed = PollAttempt.failed(e, context.secrets());
            // A credential may be missing only while someone replaces it.
            attempt = state.timeLimit() != null && runner.renewsCredentials() ? failed.toBeRetried() : failed;
        }
        RunState next = followTimeLimit(state, tracker.accept(state, attempt));
        return next.phase() == RunPhase.WAIT ? pauseOrTimeOut(next, tracker.pause()) : Transition.now(next);
    }

    /** Over days a token expires, a certificate is renewed, or a host shows a maintenance page. Such a wait outlasts them. */
    private boolean mayPass(@Nullable Explanation error) {
        return error != null
                && switch (error.code()) {
                    case FAILED, UNAVAILABLE -> true;
                    case ACCESS_DENIED -> runner.renewsCredentials();
                    default -> false;
                };
    }

    /** Starts the clock again where a {@link TimeLimit} begins or ends. The time is this JVM's, not an agent's. */
    private RunState followTimeLimit(RunState before, RunState after) {
        if (after.phase() != RunPhase.WAIT) {
            return after;
        }
        if (Objects.equals(before.timeLimit(), after.timeLimit())) {
            return after.endingAt(before.endMillis());
        }
        RunState moved =
                after.endingAt(System.currentTimeMillis() + allowedTime(after).toMillis());
        moveDeadline(moved);
        return moved;
    }

    private void moveDeadline(RunState state) {
        Duration remaining = Duration.ofMillis(state.endMillis() - System.currentTimeMillis());
        context = new RunContext(context.options(), new Deadline(allowedTime(state), remaining), context.log());
        tracker.restart(context);
    }

    private Duration allowedTime(RunState state) {
        TimeLimit limit = state.timeLimit();
        return limit == null ? context.options().timeout() : limit.length();
    }

    private PollAttempt poll(RunContext limit, Operation operation, WaitCondition condition) {
        JsonNode pending = Json.tree(condition);
        try {
            return call(limit, operation, PollAttempt.class, remote -> PhaseWork.poll(operation, pending, remote));
        } catch (RuntimeException | Error e) {
            tracker.notePollLost();
            condition
                    .writes()
                    .forEach(object -> context.log()
                            .warn("The agent stopped answering while it may have been writing " + object + "."));
            throw e;
        }
    }

    private Transition pauseOrTimeOut(RunState state, Duration pause) {
        if (state.timeLimit() != null) {
            tracker.remindSeldom(state.report());
        }
        return context.deadline().expired()
                ? Transition.now(fail(state, tracker.timedOut(state)))
                : new Transition(state, context.deadline().atMost(pause));
    }

    private RunState undo(RunState state) {
        RunContext overtime =
                context.within(cleanupTime(state.timeLimit()).plus(ANSWER_TIME).minus(Runner.GRACE));
        String planId = state.planId();
        var cleanup = new WaitCleanup(List.of(), List.of());
        try {
            if (planId == null) {
                Operation operation = runner.operation();
                JsonNode pending = Json.tree(state.condition(operation));
                JsonNode toDiagnose = WaitCleanup.toDiagnose(state.report());
                cleanup = call(
                        overtime,
                        operation,
                        WaitCleanup.class,
                        remote -> WaitCleanup.run(operation, pending, toDiagnose, remote));
            } else {
                runner.call(
                        overtime,
                        Boolean.class,
                        remote -> PreparedPlans.take(planId).isPresent());
            }
        } catch (RuntimeException | Error e) {
            // A plan that stays behind is never applied, and expires.
            cleanup = new WaitCleanup(planId == null ? List.of(PhaseWork.notCancelled(e)) : List.of(), List.of());
        }
        locks.unlock();
        return cleanup.end(state, context.log());
    }

    static Duration cleanupTime(@Nullable TimeLimit limit) {
        return limit == null ? CLEANUP_TIME : TimeLimit.CLEANUP_TIME;
    }

    /** Returns what is in the way, which the console is told. */
    private Optional<String> lock(Operation operation, AgentTask<Set<String>> naming) {
        Optional<String> owner = runner.lockOwner();
        if (owner.isEmpty()) {
            return Optional.empty();
        }
        if (wantedLocks == null) {
            wantedLocks = Set.of(call(
                    context,
                    operation,
                    String[].class,
                    remote -> naming.run(remote).toArray(String[]::new)));
        }
        Optional<String> obstacle = locks.tryLock(wantedLocks, owner.get());
        obstacle.ifPresentOrElse(text -> context.log().status(text + "."), () -> wantedLocks = null);
        return obstacle;
    }

    /** Resolves the credentials. A credential's provider may swallow an interrupt, so the abort is checked again. */
    private Operation operation() {
        checkNotAborted();
        Operation operation = runner.operation();
        checkNotAborted();
        return operation;
    }

    private <T> T call(RunContext limit, Operation operation, Class<T> result, AgentTask<T> task) {
        List<String> secrets = List.copyOf(operation.secrets());
        secrets.forEach(context.secrets()::add);
        return runner.call(limit, result, remote -> {
            secrets.forEach(remote.secrets()::add);
            return task.run(remote);
        });
    }

    private synchronized void checkNotAborted() {
        if (aborted || Thread.currentThread().isInterrupted()) {
            throw new Deadline.Aborted();
        }
    }

    /** The interrupt of {@link #abort} is cleared, since it would break the front end's writing of files. */
    private synchronized void setWorking(@Nullable Thread thread) {
        working = thread;
        if (thread == null && aborted) {
            Thread.interrupted();
        }
    }

    @Override
    public void close() {
        locks.unlock();
    }

    /** @param pause how long to wait before this state is advanced */
    public record Transition(RunState state, Duration pause) {
        static Transition now(RunState state) {
            return new Transition(state, Duration.ZERO);
        }
    }
}
