package io.jenkins.plugins.gitopsapply.host.request;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.host.CommitStatus;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.net.Retry;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import io.jenkins.plugins.gitopsapply.run.wait.Sequence;
import io.jenkins.plugins.gitopsapply.run.wait.TimeLimit;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Waits for the deploy of a merged pull request, and tells its outcome as a comment and as a status of the merged commit.
 *
 * @param commit null where the host has not named it; then there is no status
 * @param seen the last progress of each object, since one that is ready is not polled again
 * @param failureTold whether a failure has been reported while its recovery still goes on
 */
@JsonTypeName("reported-on-request")
@Restricted(NoExternalUse.class)
public record ReportedWait(
        OpenedRequest request, @Nullable String commit, WaitCondition deploy, List<Progress> seen, boolean failureTold)
        implements WaitCondition {
    private static final String STATUS_NAME = "gitops-apply/deploy";
    private static final Duration LONGEST_REPORT = Duration.ofSeconds(20);
    private static final int MOST_LINES = 40;

    /** In a {@link Sequence} after a {@link MergeWait}, it learns the commit from that. */
    public static ReportedWait of(OpenedRequest request, @Nullable String commit, WaitCondition deploy) {
        return new ReportedWait(request, commit, deploy, List.of(), false);
    }

    @Override
    public WaitCondition after(PollResult previous) {
        return of(request, previous.progress().get(0).revision(), deploy.after(previous));
    }

    @Override
    public PollResult poll(PollContext context) {
        PollResult result;
        try {
            result = deploy.poll(context);
        } catch (Failure e) {
            if (!Retry.isInconclusive(e) && !failureTold) {
                tell(
                        false,
                        "The deploy could not be checked.",
                        List.of(e.explanation().cause()),
                        context);
            }
            throw e;
        }
        // A request has more readers than a build, so it gets no container's log.
        List<Progress> all = Progress.latest(
                seen,
                result.progress().stream()
                        .map(each -> each.withDiagnosis(null).map(context.run().secrets()::mask))
                        .toList());
        var whole = new PollResult(result.next(), all);
        boolean recovers = result.waiting() && result.next().mustFinish();
        boolean over = !whole.waiting() || (whole.failure().isPresent() && !recovers);
        // A revert that waits for a merge of its own can take days.
        boolean tellsEarly = !over && !failureTold && result.next().timeLimit().isPresent();
        if (over || tellsEarly) {
            tell(whole.ready(), whole.ready() ? "The change is live." : "The deploy has failed.", lines(all), context);
        }
        return result.withNext(new ReportedWait(request, commit, result.next(), all, failureTold || tellsEarly));
    }

    /** Those that are not ready, if there are any. */
    private static List<String> lines(List<Progress> all) {
        boolean ready = all.stream().allMatch(each -> each.state() == Progress.State.READY);
        return all.stream()
                .filter(each -> ready || each.state() != Progress.State.READY)
                .flatMap(each -> Stream.concat(
                        Stream.of(each.explanation().cause()),
                        Stream.concat(each.details().stream(), each.failureLines().stream())
                                .map(line -> "  " + line)))
                .limit(MOST_LINES)
                .toList();
    }

    public void tell(boolean live, String sentence, List<String> details, PollContext context) {
        RunContext run = context.run().within(context.run().deadline().atMost(LONGEST_REPORT));
        RequestHosts hosts = context.client(RequestHosts.class);
        var status = new CommitStatus(
                STATUS_NAME,
                live ? CommitStatus.CheckState.SUCCESS : CommitStatus.CheckState.FAILURE,
                sentence,
                request.proposal().buildUrl());
        Parallel.forEach(
                List.<Runnable>of(
                        () -> request.comment("**" + sentence + "**", details, hosts, run),
                        () -> Optional.ofNullable(commit)
                                .filter(any -> !failureTold)
                                .ifPresent(merged -> request.setStatus(merged, status, hosts, run))),
                Runnable::run);
    }

    /** Both parts run at once, since each may need all the time that there is. */
    @Override
    public List<String> cancel(PollContext context) {
        List<Supplier<List<String>>> parts = List.of(() -> deploy.cancel(context), () -> {
            if (!failureTold) {
                tell(
                        false,
                        "The build was aborted or timed out before the deploy had succeeded.",
                        lines(seen),
                        context);
            }
            return List.of();
        });
        return Parallel.map(parts, Supplier::get).get(0);
    }

    @Override
    public List<Subject> subjects() {
        return deploy.subjects();
    }

    @Override
    public List<Progress> afterError(Explanation error, Progress.State state) {
        return deploy.afterError(error, state);
    }

    @Override
    public List<Subject> writes() {
        return deploy.writes();
    }

    @Override
    public Optional<TimeLimit> timeLimit() {
        return deploy.timeLimit();
    }

    @Override
    public List<String> undone() {
        return deploy.undone();
    }

    @Override
    public boolean mustFinish() {
        return deploy.mustFinish();
    }
}
