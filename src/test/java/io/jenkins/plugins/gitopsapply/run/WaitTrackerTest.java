package io.jenkins.plugins.gitopsapply.run;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.NullNode;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.wait.PollInterval;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class WaitTrackerTest {
    private static final RunOptions OPTIONS = RunOptions.of(RunAction.APPLY, Duration.ofMinutes(5));

    private static Progress syncing(String name, String... details) {
        return new Progress(
                new Subject("Application", name, null),
                Progress.State.WAITING,
                "is syncing",
                List.of(details),
                "",
                null);
    }

    private static String console(Progress... polls) {
        var lines = new ArrayList<String>();
        try (var log = new RunLog(lines::add)) {
            var tracker = new WaitTracker(new RunContext(OPTIONS, Deadline.after(OPTIONS.timeout()), log));
            RunState state = RunState.planning(OPTIONS);
            for (Progress each : polls) {
                state = tracker.accept(
                        state,
                        new PollAttempt(
                                NullNode.getInstance(),
                                List.of(each),
                                List.of(),
                                false,
                                PollInterval.FOR_CONTROLLER,
                                null,
                                null,
                                false));
            }
        }
        return String.join("\n", lines);
    }

    @Test
    void aStateIsRepeatedOnlyIfAnotherObjectsLineCameBetween() {
        assertThat(console(
                        syncing("web", "one"),
                        syncing("web", "one"),
                        syncing("web", "one", "two"),
                        syncing("db"),
                        syncing("web", "three")))
                .isEqualTo("""
                        Application "web" is syncing.
                          one
                          two
                        Application "db" is syncing.
                        Application "web" is syncing.
                          three""");
    }
}
