package io.jenkins.plugins.gitopsapply.run.wait;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.ShortList;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.net.Retry;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Progress;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Polls its conditions at the same time. One that is ready or has failed is not polled again. */
@JsonTypeName("all")
@Restricted(NoExternalUse.class)
public record AllOf(List<WaitCondition> conditions) implements WaitCondition {
    private static final int MOST_NAMED = 20;

    public AllOf {
        conditions = List.copyOf(conditions);
    }

    /** Empty where there is nothing to wait for. */
    public static Optional<WaitCondition> of(List<? extends WaitCondition> conditions) {
        return conditions.isEmpty() ? Optional.empty() : Optional.of(new AllOf(List.copyOf(conditions)));
    }

    @Override
    public List<Subject> subjects() {
        return ofEach(WaitCondition::subjects);
    }

    @Override
    public PollResult poll(PollContext context) {
        return pollEach(context, condition -> condition.poll(context));
    }

    @Override
    public PollResult pollLast(PollContext context) {
        return pollEach(context, condition -> condition.pollLast(context));
    }

    /** An error in polling one condition is that condition's alone, unless all have one. */
    private PollResult pollEach(PollContext context, Function<WaitCondition, PollResult> poll) {
        var errors = new ConcurrentLinkedQueue<Failure>();
        List<PollResult> results = Parallel.map(conditions, condition -> {
            try {
                return poll.apply(condition);
            } catch (Deadline.Aborted e) {
                throw e;
            } catch (Failure e) {
                errors.add(e);
                Progress.State state = Retry.isInconclusive(e) ? Progress.State.WAITING : Progress.State.FAILED;
                return new PollResult(condition, condition.afterError(e.explanation(), state));
            }
        });
        if (!errors.isEmpty()
                && (errors.size() == conditions.size()
                        || context.run().deadline().expired())) {
            throw errors.stream().filter(Retry::isInconclusive).findFirst().orElse(errors.element());
        }
        List<PollResult> waiting = results.stream().filter(PollResult::waiting).toList();
        return new PollResult(
                new AllOf(waiting.stream().map(PollResult::next).toList()),
                results.stream().flatMap(result -> result.progress().stream()).toList(),
                waiting.stream()
                        .map(PollResult::interval)
                        .reduce(PollInterval::and)
                        .orElse(PollInterval.FOR_CONTROLLER));
    }

    @Override
    public List<Progress> afterError(Explanation error, Progress.State state) {
        return ofEach(condition -> condition.afterError(error, state));
    }

    @Override
    public WaitCondition after(PollResult previous) {
        return new AllOf(
                conditions.stream().map(condition -> condition.after(previous)).toList());
    }

    @Override
    public List<Subject> writes() {
        return ofEach(WaitCondition::writes);
    }

    @Override
    public List<String> undone() {
        return ShortList.asLines(ofEach(WaitCondition::undone), MOST_NAMED, line -> line, " were not rolled back");
    }

    @Override
    public Optional<TimeLimit> timeLimit() {
        return conditions.stream()
                .flatMap(condition -> condition.timeLimit().stream())
                .findFirst();
    }

    @Override
    public boolean mustFinish() {
        return conditions.stream().anyMatch(WaitCondition::mustFinish);
    }

    @Override
    public List<String> cancel(PollContext context) {
        return Parallel.map(conditions, condition -> condition.cancel(context)).stream()
                .flatMap(List::stream)
                .toList();
    }

    private <T> List<T> ofEach(Function<WaitCondition, List<T>> part) {
        return conditions.stream().map(part).flatMap(List::stream).toList();
    }
}
