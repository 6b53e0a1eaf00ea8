package io.jenkins.plugins.gitopsapply.promote.wait;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.host.request.ReportedWait;
import io.jenkins.plugins.gitopsapply.net.Retry;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.report.Promotion;
import io.jenkins.plugins.gitopsapply.run.wait.AllOf;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import io.jenkins.plugins.gitopsapply.run.wait.TimeLimit;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Reverts a failed promotion in Git, and waits until its targets are healthy again. However that goes, it ends as the
 * promotion's failure.
 *
 * @param others the objects that were being waited for when it failed
 * @param proposed the revert while it waits for its merge; else null
 * @param back the targets that are not healthy again yet; null until the revert is pushed
 * @param outcomes what is known of the revert so far, a sentence each
 */
@JsonTypeName(RevertWait.TYPE)
@Restricted(NoExternalUse.class)
public record RevertWait(
        GitRevert revert,
        Progress failure,
        List<Subject> others,
        @Nullable ProposedChange proposed,
        @Nullable WaitCondition back,
        List<String> outcomes)
        implements WaitCondition {
    static final String TYPE = "git-revert-wait";

    @Override
    public List<Subject> subjects() {
        return List.of(failure.subject());
    }

    @Override
    public PollResult poll(PollContext context) {
        try {
            if (back != null) {
                return follow(back.poll(context), context);
            }
            return proposed != null ? awaitMerge(proposed, context) : push(context);
        } catch (Failure e) {
            // During the wait for a merge, the driver decides which errors may pass.
            if (Retry.isInconclusive(e) || proposed != null) {
                throw e;
            }
            return end(List.of((back == null ? "It was not rolled back: " : "The revert could not be followed: ")
                    + e.explanation().line()));
        }
    }

    private PollResult push(PollContext context) {
        Optional<ProposedChange> opened = revert.propose(failure, context);
        if (opened.isEmpty()) {
            return onBranch(revert.push(context), UnaryOperator.identity());
        }
        var next = new RevertWait(
                revert,
                failure,
                others,
                opened.get(),
                null,
                List.of("The revert is the pull request "
                        + opened.get().request().url()));
        return new PollResult(next, next.describe("is being reverted", List.of()));
    }

    private PollResult awaitMerge(ProposedChange change, PollContext context) {
        PollResult result = change.poll(context);
        Progress request = result.progress().get(0);
        List<String> lines = Stream.concat(
                        Stream.of(request.explanation().cause()),
                        request.details().stream().map(line -> "  " + line))
                .toList();
        return switch (request.state()) {
            case WAITING -> new PollResult(this, describe("is being reverted", lines), result.interval());
            case FAILED ->
                end(Stream.concat(Stream.of("It was not rolled back."), lines.stream())
                        .toList());
            case READY -> {
                String commit = requireNonNull(request.revision());
                yield onBranch(
                        revert.mergedAs(commit, change), live -> ReportedWait.of(change.request(), commit, live));
            }
        };
    }

    private PollResult follow(PollResult result, PollContext context) {
        List<String> told = Stream.concat(
                        outcomes.stream(),
                        result.progress().stream()
                                .filter(each -> each.state() != Progress.State.WAITING)
                                .flatMap(each -> Stream.concat(
                                        Stream.of("After the revert, "
                                                + each.explanation().cause()),
                                        each.details().stream().map(line -> "  " + line))))
                .map(context.run().secrets()::mask)
                .toList();
        var next = new RevertWait(revert, failure, others, null, result.next(), told);
        List<String> waiting = result.progress().stream()
                .filter(each -> each.state() == Progress.State.WAITING)
                .map(each -> each.explanation().cause())
                .toList();
        return waiting.isEmpty()
                ? next.end(List.of())
                : new PollResult(next, next.describe("is being reverted", waiting), result.interval());
    }

    /** @param wrap is given the wait until the targets are healthy again */
    private PollResult onBranch(Map<RevertItem, PromotedChange> pushed, UnaryOperator<WaitCondition> wrap) {
        var told = new LinkedHashSet<>(outcomes);
        var waits = new ArrayList<WaitCondition>();
        var entries = new ArrayList<Progress>();
        for (RevertItem item : revert.items()) {
            PromotedChange change = pushed.get(item);
            if (change == null) {
                told.add(item.target() + " was not rolled back: someone has changed its values since.");
                entries.add(Promotion.revertLeftOut(item.target()));
            } else {
                told.add("It was reverted in Git by commit " + Revisions.shortened(change.commit()) + " on "
                        + change.branch() + ".");
                entries.add(Promotion.revert(item.target(), change.commit(), change.images()));
                Optional.ofNullable(item.live()).ifPresent(live -> waits.add(live.forRevert(change)));
            }
        }
        var next = new RevertWait(revert, failure, others, null, wrap.apply(new AllOf(waits)), List.copyOf(told));
        List<Progress> progress =
                waits.isEmpty() ? next.end(List.of()).progress() : next.describe("is being reverted", List.of());
        return new PollResult(next, Progress.latest(entries, progress));
    }

    private PollResult end(List<String> more) {
        Progress ended = failure;
        for (String outcome : Stream.concat(outcomes.stream(), more.stream()).toList()) {
            ended = ended.withDetail(outcome);
        }
        return new PollResult(this, Progress.latest(othersDropped(), List.of(ended)));
    }

    List<Progress> describe(String state, List<String> waiting) {
        var details = new ArrayList<>(outcomes);
        details.addAll(waiting);
        var own = new Progress(
                failure.subject(),
                Progress.State.WAITING,
                "has failed, and the promotion " + state,
                details,
                failure.remedy(),
                failure.revision());
        return Progress.latest(
                othersDropped(), List.of(own.withSync(failure.sync()).recoveringFrom(failure)));
    }

    /** They must not stay WAITING in the report, or the run would not end. */
    private List<Progress> othersDropped() {
        return others.stream()
                .map(other -> new Progress(
                        other,
                        Progress.State.READY,
                        "is no longer waited for, since the promotion has failed",
                        List.of(),
                        "",
                        null))
                .toList();
    }

    @Override
    public List<Subject> writes() {
        if (back != null) {
            return back.writes();
        }
        return proposed != null
                ? List.of()
                : revert.items().stream().map(RevertItem::target).toList();
    }

    @Override
    public Optional<TimeLimit> timeLimit() {
        return Optional.ofNullable(proposed).flatMap(change -> change.merge().timeLimit());
    }

    @Override
    public List<String> cancel(PollContext context) {
        if (proposed != null) {
            return proposed.merge().cancel(context);
        }
        return back == null ? List.of() : back.cancel(context);
    }

    @Override
    public List<String> undone() {
        return back == null
                ? List.of("The promotion may not have been reverted: the run ended first. Run it with "
                        + argument("revert") + " to do that.")
                : Stream.concat(outcomes.stream(), Stream.of("The run ended before the revert was live."))
                        .distinct()
                        .toList();
    }

    @Override
    public boolean mustFinish() {
        return true;
    }
}
