package io.jenkins.plugins.gitopsapply.run;

import static io.jenkins.plugins.gitopsapply.report.Progress.State.FAILED;
import static io.jenkins.plugins.gitopsapply.report.Progress.State.READY;
import static io.jenkins.plugins.gitopsapply.report.Progress.State.WAITING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.wait.AllOf;
import io.jenkins.plugins.gitopsapply.run.wait.OnFailure;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollInterval;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import io.jenkins.plugins.gitopsapply.run.wait.Recovery;
import io.jenkins.plugins.gitopsapply.run.wait.Sequence;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class WaitConditionTest {
    private static final RunOptions OPTIONS = RunOptions.of(RunAction.APPLY, Duration.ofMinutes(3));

    private final String one = Lab.unique("one");
    private final String two = Lab.unique("two");

    @AutoClose
    private final RunLog log = new RunLog(line -> {});

    private PollResult poll(WaitCondition condition) {
        return poll(condition, OPTIONS.timeout());
    }

    private PollResult poll(WaitCondition condition, Duration remaining) {
        var run = new RunContext(OPTIONS, new Deadline(OPTIONS.timeout(), remaining), log);
        return condition.poll(new PollContext(new ScriptedOperation(one, "token"), run));
    }

    private static List<Progress.State> states(PollResult result) {
        return result.progress().stream().map(Progress::state).toList();
    }

    private static void failNextPoll(String name, Failure failure) {
        ScriptedOperation.during(name, "poll", () -> {
            throw failure;
        });
    }

    @Test
    void allOfPollsOnlyWhatIsStillWaiting() {
        PollResult first =
                poll(new AllOf(List.of(ScriptedCondition.of(one, READY), ScriptedCondition.of(two, WAITING, READY))));

        assertThat(states(first)).containsExactly(READY, WAITING);
        assertThat(poll(first.next()).ready()).isTrue();
        assertThat(ScriptedOperation.calls(one)).hasSize(1);
    }

    @Test
    void anErrorInPollingOneObjectIsItsOwnUnlessAllHaveOne() {
        var all = new AllOf(List.of(ScriptedCondition.of(one, READY), ScriptedCondition.of(two, READY)));
        var transientError = new TransientFailure("503", "");

        failNextPoll(one, transientError);
        assertThat(states(poll(all))).containsExactly(WAITING, READY);
        failNextPoll(one, new Failure("400", ""));
        assertThat(states(poll(all))).containsExactly(FAILED, READY);
        failNextPoll(one, new Failure("400", ""));
        failNextPoll(two, transientError);
        assertThatThrownBy(() -> poll(all)).isSameAs(transientError);
    }

    @Test
    void eachObjectLengthensTheShortestPauseButNotTheLongest() {
        var many = new AllOf(Collections.nCopies(20, ScriptedCondition.of(one, WAITING)));

        assertThat(poll(many).interval().limit(Duration.ZERO)).hasMillis(1_000);
        assertThat(poll(many).interval().limit(Duration.ofHours(1))).hasMillis(2_000);
        assertThat(PollInterval.FOR_PERSON.limit(Duration.ofHours(1))).hasSeconds(15);
    }

    @Test
    void aSequenceGoesOnOnlyAfterSuccess() {
        WaitCondition then = ScriptedCondition.of(two, WAITING);

        assertThat(states(poll(new Sequence(ScriptedCondition.of(one, FAILED), then))))
                .containsExactly(FAILED);
        PollResult waiting = poll(new Sequence(ScriptedCondition.of(one, WAITING, READY), then));
        assertThat(ScriptedOperation.calls(two)).isEmpty();

        PollResult moved = poll(waiting.next());
        assertThat(states(moved)).containsExactly(READY, WAITING);
        assertThat(moved.next()).isEqualTo(then);
    }

    @Test
    void aRecoveryStartsOnAFailureOrWhenAThirdOfTheTimeIsLeft() {
        var recovery = new Noted(Optional.empty());
        var slow = new OnFailure(ScriptedCondition.of(one, WAITING), recovery);

        assertThat(poll(new OnFailure(ScriptedCondition.of(one, READY), recovery))
                        .ready())
                .isTrue();
        assertThat(poll(slow).next()).isEqualTo(slow);
        assertThat(summary(poll(new OnFailure(ScriptedCondition.of(one, FAILED), recovery))))
                .isEqualTo("recovers: is failed");
        assertThat(summary(poll(slow, Duration.ofSeconds(59))))
                .isEqualTo("recovers: was not ready after 2m: it is waiting");
    }

    @Test
    void aRecoveryThatDoesNotHappenIsStated() {
        var impossible =
                new OnFailure(ScriptedCondition.of(one, FAILED), new Noted(Optional.of("there is no history.")));

        assertThat(poll(impossible).failure().orElseThrow().details())
                .containsExactly("It was not rolled back: there is no history.");
        assertThat(impossible.mustFinish()).isFalse();
        assertThat(new OnFailure(impossible.attempt(), new Noted(Optional.empty())).undone())
                .containsExactly("Object \"" + one + "\" was not rolled back: the run ended first.");
    }

    @Test
    void joinedConditionsOfAnyDepthOpenFromTheirJson() {
        var joined = new AllOf(List.of(new Sequence(
                ScriptedCondition.of(one, READY), new AllOf(List.of(ScriptedCondition.of(two, WAITING))))));

        assertThat(WaitCondition.read(Json.tree(joined), new ScriptedOperation(one, "token")))
                .isEqualTo(joined);
    }

    private static String summary(PollResult result) {
        return result.progress().get(0).summary();
    }

    private record Noted(Optional<String> obstacle) implements Recovery {
        @Override
        public PollResult start(WaitCondition failed, Progress failure, PollContext context) {
            return new PollResult(failed, failure.failing("recovers: " + failure.summary()));
        }
    }
}
