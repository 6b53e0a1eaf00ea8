package io.jenkins.plugins.gitopsapply.run;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import io.jenkins.plugins.gitopsapply.run.wait.Sequence;
import io.jenkins.plugins.gitopsapply.run.wait.TimeLimit;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** A wait for a person, followed by one for a controller. Every state goes through its JSON. */
class TimeLimitTest {
    private static final RunOptions OPTIONS = RunOptions.of(RunAction.APPLY, Duration.ofMinutes(5));
    private static final TimeLimit WEEK =
            new TimeLimit("mergeTimeout", Duration.ofDays(7).toMillis());

    private final String name = Lab.unique("object");
    private final List<String> calls = ScriptedOperation.calls(name);

    @AutoClose
    private final RunLog log = new RunLog(line -> {});

    private Runnable onBind = () -> {};
    private boolean renews = true;

    /** Its own timeout is over, as after a long wait. */
    private RunDriver driver() {
        Runner runner = new Runner() {
            @Override
            public Operation operation() {
                onBind.run();
                return new LimitedOperation();
            }

            @Override
            public <T> T call(RunContext context, Class<T> result, AgentTask<T> task) {
                return Json.read(Json.write(task.run(context)), result);
            }

            @Override
            public Optional<String> lockOwner() {
                return Optional.empty();
            }

            @Override
            public boolean renewsCredentials() {
                return renews;
            }
        };
        return new RunDriver(runner, new RunContext(OPTIONS, new Deadline(OPTIONS.timeout(), Duration.ZERO), log));
    }

    private RunState waiting(Duration left, Progress.State... states) {
        var condition = new Sequence(
                new LimitedCondition(ScriptedCondition.of(name, states)),
                ScriptedCondition.of(name + "-deploy", Progress.State.WAITING));
        return RunState.waiting(OPTIONS.startReport(), Json.tree(condition), List.of(), WEEK)
                .endingAt(System.currentTimeMillis() + left.toMillis());
    }

    private RunState afterRestart(RunState state) {
        RunDriver driver = driver();
        return driver.advance(driver.resume(Json.read(Json.write(state), RunState.class)))
                .state();
    }

    @Test
    void theTimeoutStartsAgainWhenTheLimitedWaitEndsEvenAfterItsLimit() {
        RunState first = waiting(Duration.ofDays(3), Progress.State.WAITING, Progress.State.READY);
        RunState second = afterRestart(first);
        assertThat(second.phase()).isEqualTo(RunPhase.WAIT);
        assertThat(second.endMillis()).isEqualTo(first.endMillis());

        long before = System.currentTimeMillis();
        RunState deploying = afterRestart(second.endingAt(1));

        assertThat(deploying.timeLimit()).isNull();
        assertThat(deploying.endMillis() - OPTIONS.timeout().toMillis()).isBetween(before, System.currentTimeMillis());
        assertThat(afterRestart(deploying).phase()).isEqualTo(RunPhase.WAIT);
        assertThat(requireNonNull(afterRestart(deploying.endingAt(1)).report().error())
                        .text())
                .contains("Timed out after 5m", "Raise `timeout`");
    }

    @Test
    void theEndOfTheLimitNamesItsArgumentAndCancels() {
        RunState ended = driver().advance(afterRestart(waiting(Duration.ofDays(-1), Progress.State.WAITING)))
                .state();

        assertThat(requireNonNull(ended.report().error()).text())
                .contains("Timed out after 168h", "Raise `mergeTimeout`");
        assertThat(calls).containsExactly("poll", "cancel");
    }

    @Test
    void aCredentialThatIsMissingOrRefusedIsWaitedForWithEverLongerPauses() {
        RunDriver driver = driver();
        RunState state = driver.resume(waiting(Duration.ofDays(1), Progress.State.WAITING));
        onBind = () -> {
            throw Failure.invalid("No such credential.", "");
        };
        assertThat(driver.advance(state).state().phase()).isEqualTo(RunPhase.WAIT);

        onBind = this::denyNextPoll;
        Duration passed = Duration.ZERO;
        while (passed.toHours() < 1) {
            RunDriver.Transition next = driver.advance(state);
            assertThat(next.state().phase()).isEqualTo(RunPhase.WAIT);
            passed = passed.plus(next.pause());
        }
        assertThat(calls).hasSizeLessThan(40);

        renews = false;
        assertThat(driver.advance(state).state().phase()).isEqualTo(RunPhase.UNDO);
    }

    private void denyNextPoll() {
        ScriptedOperation.during(name, "poll", () -> {
            throw new Failure(ErrorCode.ACCESS_DENIED, "The token has expired.", "");
        });
    }

    private record LimitedOperation() implements Operation {
        @Override
        public List<String> secrets() {
            return List.of();
        }

        @Override
        public Set<String> locks(RunContext context) {
            return Set.of();
        }

        @Override
        public PreparedPlan plan(RunContext context) {
            throw new UnsupportedOperationException();
        }

        @Override
        public List<Class<?>> conditionTypes() {
            return List.of(ScriptedCondition.class, LimitedCondition.class);
        }
    }

    @JsonTypeName("limited")
    record LimitedCondition(WaitCondition inner) implements WaitCondition {
        @Override
        public List<Subject> subjects() {
            return inner.subjects();
        }

        @Override
        public PollResult poll(PollContext context) {
            PollResult result = inner.poll(context);
            return result.withNext(new LimitedCondition(result.next()));
        }

        @Override
        public Optional<TimeLimit> timeLimit() {
            return Optional.of(WEEK);
        }

        @Override
        public List<String> cancel(PollContext context) {
            return inner.cancel(context);
        }
    }
}
