package io.jenkins.plugins.gitopsapply.promote.wait;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.RunState;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.util.List;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Waits until the front end, which binds the operation anew for each poll, gives it the outcome of the {@link Checks}. */
@JsonTypeName("checks")
@Restricted(NoExternalUse.class)
public record ChecksWait() implements WaitCondition {
    /** Whether the front end should have the checks running. A revert after their failure waits under their name too. */
    public static boolean isRunning(RunState state) {
        return !state.pending().findValuesAsText("type").contains(RevertWait.TYPE)
                && state.report().waits().stream()
                        .anyMatch(wait ->
                                wait.subject().equals(Checks.SUBJECT) && wait.state() == Progress.State.WAITING);
    }

    @Override
    public List<Subject> subjects() {
        return List.of(Checks.SUBJECT);
    }

    @Override
    public PollResult poll(PollContext context) {

        return new PollResult(
                this,
                switch (context.client(Checks.class)) {
                    case NONE, PASSED -> progress(Progress.State.READY, "has passed");
                    case PENDING -> progress(Progress.State.WAITING, "is running");
                    case FAILED -> progress(Progress.State.FAILED, "failed");
                });
    }

    private static Progress progress(Progress.State state, String summary) {
        return new Progress(
                Checks.SUBJECT, state, summary, List.of(), "See the block's output and error in the console.", null);
    }
}
