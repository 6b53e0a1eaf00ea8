package io.jenkins.plugins.gitopsapply.run.wait;

import io.jenkins.plugins.gitopsapply.report.Progress;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * What one poll saw.
 *
 * @param next what to poll next time, if any object is still waiting
 */
@Restricted(NoExternalUse.class)
public record PollResult(WaitCondition next, List<Progress> progress, PollInterval interval) {
    public PollResult {
        progress = List.copyOf(progress);
    }

    public PollResult(WaitCondition next, List<Progress> progress) {
        this(next, progress, PollInterval.FOR_CONTROLLER);
    }

    public PollResult(WaitCondition next, Progress progress) {
        this(next, List.of(progress));
    }

    public boolean waiting() {
        return progress.stream().anyMatch(each -> each.state() == Progress.State.WAITING);
    }

    public boolean ready() {
        return progress.stream().allMatch(each -> each.state() == Progress.State.READY);
    }

    public Optional<Progress> failure() {
        return progress.stream()
                .filter(each -> each.state() == Progress.State.FAILED)
                .findFirst();
    }

    public PollResult withNext(WaitCondition condition) {
        return new PollResult(condition, progress, interval);
    }

    /** Changes the progress of the objects that are in this state. */
    PollResult change(Progress.State state, UnaryOperator<Progress> change) {
        return new PollResult(
                next,
                progress.stream()
                        .map(each -> each.state() == state ? change.apply(each) : each)
                        .toList(),
                interval);
    }
}
