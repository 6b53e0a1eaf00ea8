package io.jenkins.plugins.gitopsapply.run.wait;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Progress;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Waits for one condition, and once that is ready for another, which is told the first one's last result. */
@JsonTypeName("sequence")
@Restricted(NoExternalUse.class)
public record Sequence(WaitCondition first, WaitCondition then) implements WaitCondition {
    @Override
    public List<Subject> subjects() {
        return first.subjects();
    }

    @Override
    public PollResult poll(PollContext context) {
        return pollInOrder(condition -> condition.poll(context));
    }

    @Override
    public PollResult pollLast(PollContext context) {
        return pollInOrder(condition -> condition.pollLast(context));
    }

    private PollResult pollInOrder(Function<WaitCondition, PollResult> poll) {
        PollResult earlier = poll.apply(first);
        if (!earlier.ready()) {
            return earlier.withNext(new Sequence(earlier.next(), then));
        }
        PollResult later = poll.apply(then.after(earlier));
        return new PollResult(later.next(), Progress.latest(earlier.progress(), later.progress()), later.interval());
    }

    @Override
    public List<Progress> afterError(Explanation error, Progress.State state) {
        return first.afterError(error, state);
    }

    @Override
    public WaitCondition after(PollResult previous) {
        return new Sequence(first.after(previous), then);
    }

    /** One poll can reach both. */
    @Override
    public List<Subject> writes() {
        return Stream.concat(first.writes().stream(), then.writes().stream()).toList();
    }

    @Override
    public List<String> undone() {
        return first.undone();
    }

    @Override
    public Optional<TimeLimit> timeLimit() {
        return first.timeLimit();
    }

    @Override
    public boolean mustFinish() {
        return first.mustFinish();
    }

    @Override
    public List<String> cancel(PollContext context) {
        return first.cancel(context);
    }
}
