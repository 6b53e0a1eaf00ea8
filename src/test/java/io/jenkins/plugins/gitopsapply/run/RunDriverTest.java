package io.jenkins.plugins.gitopsapply.run;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import io.jenkins.plugins.gitopsapply.report.Outcome;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The state machine alone. Every state goes through its JSON, as when a Pipeline stores it. */
class RunDriverTest {
    private static final RunOptions OPTIONS = RunOptions.of(RunAction.APPLY, Duration.ofMinutes(5));

    private final String name = Lab.unique("object");
    private final List<String> calls = ScriptedOperation.calls(name);
    private final List<String> console = new CopyOnWriteArrayList<>();

    @AutoClose
    private final RunLog log = new RunLog(console::add);

    private String token = "first-token";
    private Runnable onBind = () -> {};
    private Runnable afterCall = () -> {};

    private RunDriver driver() {
        return driver(OPTIONS.timeout());
    }

    private RunDriver driver(Duration remaining) {
        Runner runner = new Runner() {
            @Override
            public Operation operation() {
                onBind.run();
                return new ScriptedOperation(name, token);
            }

            @Override
            public <T> T call(RunContext context, Class<T> result, AgentTask<T> task) {
                String answer = Json.write(task.run(context));
                afterCall.run();
                return Json.read(answer, result);
            }

            @Override
            public Optional<String> lockOwner() {
                return Optional.of("build #1");
            }
        };
        return new RunDriver(runner, new RunContext(OPTIONS, new Deadline(OPTIONS.timeout(), remaining), log));
    }

    private static RunState advanceTo(RunPhase phase, RunDriver driver, RunState start) {
        RunState state = start;
        while (state.phase() != phase) {
            assertThat(state.finished()).as("%s", state.report().error()).isFalse();
            state = Json.read(Json.write(driver.advance(state).state()), RunState.class);
        }
        return state;
    }

    private static RunState advanceTo(RunPhase phase, RunDriver driver) {
        return advanceTo(phase, driver, RunState.planning(OPTIONS));
    }

    /** The state as an earlier driver left it, which is gone with its locks. */
    private RunState stored(RunPhase phase) {
        try (RunDriver earlier = driver()) {
            return advanceTo(phase, earlier);
        }
    }

    private Report finish(RunDriver driver, RunState state) {
        Report report = advanceTo(RunPhase.DONE, driver, state).report();
        assertThat(Thread.interrupted()).as("an interrupt is left").isFalse();
        var other = new ResourceLocks();
        assertThat(other.tryLock(Set.of(name), "another")).as("a lock is left").isEmpty();
        other.unlock();
        return report;
    }

    private static String summary(Report report) {
        return requireNonNull(report.error()).code().word() + " "
                + report.changes().stream()
                        .map(change -> requireNonNull(change.status()).word())
                        .toList();
    }

    /** As when the JVM that made it has ended. */
    private static void loseThePlan(RunState planned) {
        assertThat(PreparedPlans.take(requireNonNull(planned.planId()))).isPresent();
    }

    private static void checkDropped(RunState state) {
        assertThat(Optional.ofNullable(state.planId()).flatMap(PreparedPlans::take))
                .isEmpty();
    }

    @Test
    void stopsBetweenThePlanAndTheWritesWithAStateThatHasThePlanAndNoSecret() {
        RunDriver driver = driver();
        RunState planned = advanceTo(RunPhase.WRITE, driver);

        assertThat(calls).containsExactly("plan");
        assertThat(planned.report().summary()).isEqualTo("1 to create");
        assertThat(Json.write(planned)).doesNotContain(token);

        assertThat(finish(driver, planned).outcome()).isEqualTo(Outcome.SUCCEEDED);
        assertThat(calls).containsExactly("plan", "write", "poll", "poll");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PLAN  | aborted []            | []
            WRITE | aborted [not-reached] | [plan]
            WAIT  | aborted [done]        | [plan, write, cancel]
            """)
    void anAbortBeforeAPhaseLetsNothingBeginButTheCleanup(RunPhase phase, String outcome, String done) {
        RunDriver driver = driver();
        RunState state = advanceTo(phase, driver);

        driver.abort();
        Report report = finish(driver, state);

        assertThat(summary(report)).isEqualTo(outcome);
        assertThat(report.outcome()).isEqualTo(Outcome.ABORTED);
        assertThat(calls).hasToString(done);
        checkDropped(state);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            plan  | aborted []        | [plan]
            write | aborted [unknown] | [plan, write]
            poll  | aborted [done]    | [plan, write, poll, cancel]
            """)
    void anAbortDuringAPhaseInterruptsIt(String call, String outcome, String done) {
        RunDriver driver = driver();
        ScriptedOperation.during(name, call, () -> {
            driver.abort();
            Deadline.after(OPTIONS.timeout()).check("it was not interrupted");
        });

        assertThat(summary(finish(driver, RunState.planning(OPTIONS)))).isEqualTo(outcome);
        assertThat(calls).hasToString(done);
    }

    @Test
    void anAbortHoldsEvenIfItsInterruptIsSwallowedAndDoesNotStopTheCleanup() {
        RunDriver driver = driver();
        RunState waiting = advanceTo(RunPhase.WAIT, driver);
        onBind = () -> {
            driver.abort();
            Thread.interrupted();
        };
        RunState undoing = advanceTo(RunPhase.UNDO, driver, waiting);
        onBind = driver::abort;

        assertThat(requireNonNull(finish(driver, undoing).error()).details())
                .containsExactly("Its sync was terminated.");
        assertThat(calls).containsExactly("plan", "write", "cancel");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PLAN  | timed-out []            | []
            WRITE | timed-out [not-reached] | [plan]
            WAIT  | timed-out [done]        | [plan, write, poll, cancel]
            """)
    void theDeadlineEndsEachPhase(RunPhase phase, String outcome, String done) {
        RunState state = stored(phase);

        assertThat(summary(finish(driver(Duration.ZERO), state))).isEqualTo(outcome);
        assertThat(calls).hasToString(done);
        checkDropped(state);
    }

    @ParameterizedTest
    @EnumSource(names = {"PLAN", "WAIT"})
    void aRestartOutsideTheWritesRepeatsNoWrite(RunPhase phase) {
        RunDriver driver = driver();

        assertThat(finish(driver, driver.resume(stored(phase))).outcome()).isEqualTo(Outcome.SUCCEEDED);
        assertThat(calls).containsExactly("plan", "write", "poll", "poll");
        assertThat(String.join("\n", console)).contains("again after a restart");
    }

    @Test
    void aRestartDuringTheWritesFailsWithThePlan() {
        RunDriver driver = driver();
        RunState planned = stored(RunPhase.WRITE);
        loseThePlan(planned);

        Report report = finish(driver, driver.resume(planned));

        assertThat(summary(report)).isEqualTo("interrupted [unknown]");
        assertThat(report.summary()).isEqualTo("1 to create (unknown what was written)");
        assertThat(calls).containsExactly("plan");
    }

    @Test
    void aRestartBeforeTheCleanupStillCleansUp() {
        RunState undoing = advanceTo(RunPhase.UNDO, driver(Duration.ZERO), stored(RunPhase.WAIT));
        RunDriver driver = driver(Duration.ZERO);

        assertThat(summary(finish(driver, driver.resume(undoing)))).isEqualTo("timed-out [done]");
        assertThat(calls).endsWith("cancel");
    }

    @Test
    void anAgentThatHasLostThePlanWritesNothing() {
        RunDriver driver = driver();
        RunState planned = advanceTo(RunPhase.WRITE, driver);
        loseThePlan(planned);

        assertThat(summary(finish(driver, planned))).isEqualTo("interrupted [not-reached]");
        assertThat(calls).containsExactly("plan");
    }

    @Test
    void aLostAnswerMakesTheWritesUnknownButOnlyDelaysAWait() {
        Runnable lose = () -> {
            afterCall = () -> {};
            throw new TransientFailure("The agent is gone.", "Reconnect it.");
        };
        RunDriver driver = driver();
        RunState planned = advanceTo(RunPhase.WRITE, driver);
        afterCall = lose;
        assertThat(summary(finish(driver, planned))).isEqualTo("unavailable [unknown]");

        RunState waiting = stored(RunPhase.WAIT);
        afterCall = lose;
        assertThat(finish(driver(), waiting).outcome()).isEqualTo(Outcome.SUCCEEDED);
        assertThat(console).contains("Retrying: The agent is gone.");
    }

    @Test
    void aStateThatCannotBeSavedEndsTheRunBeforeItsWrites() {
        RunDriver driver = driver();
        RunState planned = advanceTo(RunPhase.WRITE, driver);

        assertThat(summary(finish(driver, driver.fail(planned, new Failure("The disk is full.", "")))))
                .isEqualTo("failed [not-reached]");
        checkDropped(planned);
    }

    @Test
    void anotherRunDoesNotPlanUntilTheWritesAreOver() {
        RunDriver first = driver();
        RunDriver second = driver();
        RunState planned = advanceTo(RunPhase.WRITE, first);

        RunDriver.Transition blocked = second.advance(RunState.planning(OPTIONS));

        assertThat(blocked.pause()).isPositive();
        assertThat(console).contains("Waiting for a lock: build #1 is writing " + name + ".");
        assertThat(calls).containsExactly("plan");
        advanceTo(RunPhase.WAIT, first, planned);
        assertThat(finish(second, blocked.state()).outcome()).isEqualTo(Outcome.SUCCEEDED);
    }

    @ParameterizedTest
    @CsvSource({"second-token, SUCCEEDED", "first-token, FAILED"})
    void aDeniedPollIsRepeatedOnlyIfTheCredentialHasChangedMeanwhile(String current, Outcome outcome) {
        ScriptedOperation.during(name, "poll", () -> {
            token = current;
            throw new Failure(ErrorCode.ACCESS_DENIED, "invalid session", "");
        });

        assertThat(finish(driver(), RunState.planning(OPTIONS)).outcome()).isEqualTo(outcome);
    }

    @Test
    void anUnexpectedErrorKeepsItsCauseMasked() {
        ScriptedOperation.during(name, "write", () -> {
            throw new IllegalStateException("outer", new IOException("inner " + token));
        });

        Explanation error =
                requireNonNull(finish(driver(), RunState.planning(OPTIONS)).error());

        assertThat(error.code()).isEqualTo(ErrorCode.UNEXPECTED);
        assertThat(error.details()).contains("Caused by: java.io.IOException: inner (masked)");
    }
}
