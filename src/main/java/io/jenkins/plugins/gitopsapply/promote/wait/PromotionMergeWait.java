package io.jenkins.plugins.gitopsapply.promote.wait;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonTypeName;
import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.BranchHistory;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.host.request.ReportedWait;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.promote.edit.ValueLocation;
import io.jenkins.plugins.gitopsapply.promote.repository.ConfigBranches;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import io.jenkins.plugins.gitopsapply.run.wait.TimeLimit;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Waits for the merge of a promotion's pull request, and then hands over to the waits for the commit that this has made.
 *
 * @param planned the head of the branch that the plan was made on
 */
@JsonTypeName("promotion-merge")
@Restricted(NoExternalUse.class)
public record PromotionMergeWait(ProposedChange proposed, String planned, PromotionWaits then)
        implements WaitCondition {
    @Override
    public List<Subject> subjects() {
        return proposed.merge().subjects();
    }

    /** The targets are first polled the next time, since that may need their locks. */
    @Override
    public PollResult poll(PollContext context) {
        PollResult result = proposed.poll(context);
        if (!result.ready()) {
            return result.withNext(this);
        }
        String commit = requireNonNull(result.progress().get(0).revision());
        BranchHistory history =
                context.client(ConfigBranches.class).open(proposed.branch()).history();
        if (context.run().options().expectPlan() != null && !then.live().isEmpty()) {
            checkApproval(commit, history, context);
        }
        return then.mergedAs(commit, proposed, history)
                .condition()
                .map(deploy -> new PollResult(
                        ReportedWait.of(proposed.request(), commit, deploy),
                        Progress.latest(
                                result.progress(),
                                deploy.subjects().stream()
                                        .map(subject -> next(subject, commit))
                                        .toList())))
                .orElse(result);
    }

    private void checkApproval(String merged, BranchHistory history, PollContext context) {
        Snapshot head = history.at(merged);
        Snapshot before = history.at(proposed.commitBefore(merged, history));
        Set<String> edited = proposed.values().stream().map(ValueLocation::file).collect(toSet());
        List<String> others = Stream.concat(
                        before.changedPaths(history.at(planned)).stream(),
                        head.changedPaths(before).stream().filter(file -> !edited.contains(file)))
                .toList();
        context.client(ApprovalCheck.class).unapproved(head, others).ifPresent(cause -> {
            String outcome = "The change is merged, but was not synced.";
            ReportedWait.of(proposed.request(), merged, this).tell(false, outcome, List.of(cause), context);
            throw new Failure(ErrorCode.PLAN_CHANGED, cause, outcome + " Plan again.");
        });
    }

    private static Progress next(Subject subject, String commit) {
        return new Progress(
                subject,
                Progress.State.WAITING,
                "will be checked for " + Revisions.shortened(commit),
                List.of(),
                "",
                null);
    }

    @Override
    public Optional<TimeLimit> timeLimit() {
        return proposed.merge().timeLimit();
    }

    @Override
    public List<String> cancel(PollContext context) {
        return proposed.merge().cancel(context);
    }
}
