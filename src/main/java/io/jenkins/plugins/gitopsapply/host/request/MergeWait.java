package io.jenkins.plugins.gitopsapply.host.request;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.jenkins.plugins.gitopsapply.host.HostLimits;
import io.jenkins.plugins.gitopsapply.host.MergeResult;
import io.jenkins.plugins.gitopsapply.host.PullRequest;
import io.jenkins.plugins.gitopsapply.host.PullRequests;
import io.jenkins.plugins.gitopsapply.host.Throttled;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollInterval;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import io.jenkins.plugins.gitopsapply.run.wait.TimeLimit;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Waits until a pull request is merged, and with {@link MergeMode#AUTO} merges it. When it is ready, its progress has the
 * commit that the merge made as its revision, if the host names one. A request that it gives up is closed.
 */
@JsonTypeName("merge")
@Restricted(NoExternalUse.class)
public record MergeWait(OpenedRequest request, MergeOptions options) implements WaitCondition {
    /** A host that does not answer must not keep a thread for the run's whole timeout. */
    private static final Duration LONGEST_POLL = Duration.ofMinutes(1);

    @Override
    public List<Subject> subjects() {
        return List.of(request.subject());
    }

    @Override
    public Optional<TimeLimit> timeLimit() {
        return Optional.of(new TimeLimit("mergeTimeout", options.timeoutMillis()));
    }

    @Override
    public PollResult poll(PollContext context) {
        return poll(context, () -> false);
    }

    /** @param conflictsInGit is asked where the host does not tell a conflict from a check that is still running */
    public PollResult poll(PollContext context, BooleanSupplier conflictsInGit) {
        RunContext run = context.run().within(context.run().deadline().atMost(LONGEST_POLL));
        RequestHosts hosts = context.client(RequestHosts.class);
        PullRequests host = request.host(hosts, run);
        try {
            Progress progress = judge(host.read(request.number()), conflictsInGit, hosts, run);
            return new PollResult(this, List.of(progress), interval(host.limits()));
        } catch (Throttled e) {
            long pause = e.pause().toMillis();
            return new PollResult(
                    this,
                    List.of(waiting("cannot be read until the Git host's rate limit allows it", List.of())),
                    new PollInterval(pause, pause));
        }
    }

    /** Quick at first, for a request that needs no review. An attempt to merge costs the host several requests. */
    private PollInterval interval(HostLimits limits) {
        long usual = limits.pollPause().toMillis();
        return new PollInterval(usual / 5, usual * (options.mode() == MergeMode.AUTO ? 6 : 2));
    }

    private Progress judge(PullRequest now, BooleanSupplier conflictsInGit, RequestHosts hosts, RunContext run) {
        Optional<Progress> ended = ended(now);
        if (ended.isPresent()) {
            return ended.get();
        }
        Proposal proposal = request.proposal();
        boolean conflict = now.readiness() == PullRequest.MergeReadiness.CONFLICT;
        if (options.mode() != MergeMode.AUTO) {
            return waiting(
                    conflict ? "has a conflict, which someone must resolve" : "is waiting to be merged", List.of());
        }
        if (!now.head().equals(proposal.commit())) {
            return waiting(
                    "is at commit " + Revisions.shortened(now.head()) + ", and this run merges only its own commit "
                            + Revisions.shortened(proposal.commit()),
                    List.of());
        }
        if (conflict
                || (now.readiness() == PullRequest.MergeReadiness.POSSIBLE_CONFLICT && conflictsInGit.getAsBoolean())) {
            return giveUp("It has a conflict with " + proposal.targetBranch() + ".", "Run again.", hosts, run);
        }
        MergeResult result = request.host(hosts, run).merge(request.number(), proposal.commit(), proposal.message());
        if (result.outcome() == MergeResult.MergeOutcome.HEAD_MOVED
                && result.request().isMerged()) {
            // Failing would leave its deploy unchecked.
            run.log()
                    .warn(request.subject() + " was merged at commit "
                            + Revisions.shortened(result.request().head())
                            + ", which this run did not push. Check what else it has changed: " + request.url());
        }
        return ended(result.request())
                .orElseGet(() -> result.outcome() == MergeResult.MergeOutcome.REFUSED
                        ? giveUp(
                                result.reason(),
                                "Fix that, or set " + argument("merge") + " to wait, so that a person merges.",
                                hosts,
                                run)
                        : waiting("will be merged once the Git host allows it", List.of(result.reason())));
    }

    private Optional<Progress> ended(PullRequest now) {
        Optional<String> takenOver = request.takenOver(now);
        if (takenOver.isPresent()) {
            return Optional.of(Progress.superseded(request.subject(), takenOver.get(), "See " + request.url(), null));
        }
        if (now.isMerged()) {
            String commit = now.mergeCommit();
            return Optional.of(merged(commit.isEmpty() ? null : commit));
        }
        return Optional.of(failed("was closed without a merge", List.of(request.url()), "Run again to open a new one."))
                .filter(closed -> !now.isOpen());
    }

    public Progress merged(@Nullable String commit) {
        String summary = commit == null ? "is merged" : "is merged as " + Revisions.shortened(commit);
        return new Progress(request.subject(), Progress.State.READY, summary, List.of(), "", commit);
    }

    private Progress giveUp(String reason, String remedy, RequestHosts hosts, RunContext run) {
        String closed = request.close("The build could not merge it.", hosts, run);
        return failed("cannot be merged", List.of(reason, closed), remedy);
    }

    private Progress waiting(String summary, List<String> details) {
        return new Progress(request.subject(), Progress.State.WAITING, summary, details, "See " + request.url(), null);
    }

    private Progress failed(String summary, List<String> details, String remedy) {
        return new Progress(request.subject(), Progress.State.FAILED, summary, details, remedy, null);
    }

    @Override
    public List<String> cancel(PollContext context) {
        return List.of(request.close(OpenedRequest.BUILD_ENDED, context.client(RequestHosts.class), context.run()));
    }
}
