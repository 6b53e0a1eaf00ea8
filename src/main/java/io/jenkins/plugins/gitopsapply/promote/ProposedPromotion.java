package io.jenkins.plugins.gitopsapply.promote;

import static java.util.Objects.requireNonNull;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.host.request.MergeMode;
import io.jenkins.plugins.gitopsapply.host.request.MergeOptions;
import io.jenkins.plugins.gitopsapply.host.request.OpenedRequest;
import io.jenkins.plugins.gitopsapply.host.request.Proposal;
import io.jenkins.plugins.gitopsapply.promote.repository.RequestBranch;
import io.jenkins.plugins.gitopsapply.promote.wait.PromotionMergeWait;
import io.jenkins.plugins.gitopsapply.promote.wait.PromotionWaits;
import io.jenkins.plugins.gitopsapply.promote.wait.ProposedChange;
import io.jenkins.plugins.gitopsapply.report.MarkdownReport;
import io.jenkins.plugins.gitopsapply.report.Promotion;
import io.jenkins.plugins.gitopsapply.report.PullRequestLink;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A {@link BranchPromotion} that goes through a pull request. */
final class ProposedPromotion {
    private final BranchPromotion commit;
    private final MergeOptions options;
    private final PromoteOperation operation;
    private final RunContext context;

    /** Set by {@link #prepare}. */
    private @Nullable RequestBranch branch;

    /** Set by {@link #open}. */
    private volatile @Nullable ProposedChange proposed;

    ProposedPromotion(BranchPromotion commit, MergeOptions options, PromoteOperation operation, RunContext context) {
        this.commit = commit;
        this.options = options;
        this.operation = operation;
        this.context = context;
    }

    /** For the plan. It is no change of its own, so that a digest holds whether or not the request is open already. */
    String note() {
        return "It goes through a pull request, which "
                + (options.mode() == MergeMode.AUTO ? "this run merges once that is allowed." : "a person must merge.");
    }

    /** Finds the request's branch, and says why it cannot be used. Only an apply does that, so a plan needs no token. */
    Optional<Failure> prepare(EditPlan edits) {
        try {
            branch = RequestBranch.find(
                    commit.branch(),
                    operation.edits().revert(),
                    commit.targets().stream().map(PromotionTarget::subject).toList(),
                    commit.planned().stream().map(edits::topic).toList(),
                    operation.hosts(),
                    context);
            return commit.editedFiles().isEmpty()
                    ? branch.open()
                            .map(open -> new Failure(
                                    "The branch has these values already, but " + open.url()
                                            + " is open and would replace them.",
                                    "Close that pull request, and run again."))
                    : branch.refusal();
        } catch (Failure e) {
            return Optional.of(e);
        }
    }

    /** @param plan the report of the plan, which becomes the request's text */
    void open(Report plan) {
        Proposal proposal = requireNonNull(branch)
                .push(
                        commit.content(),
                        operation.options().build(),
                        UUID.randomUUID().toString(),
                        context.secrets());
        String description = MarkdownReport.of(plan.shown(context.secrets(), context.log()::shown));
        proposed = ProposedChange.of(
                proposal.open(description, RequestBranch.trailersNote(proposal), options, operation.hosts(), context),
                options,
                commit.branch(),
                commit.planned().stream()
                        .filter(TargetEdit::changes)
                        .flatMap(edit -> edit.locations().stream())
                        .distinct()
                        .toList());
        commit.proposedAs(proposal.commit());
    }

    /** @param then holds as it is where the branch has the values already, and no request was opened */
    Optional<WaitCondition> condition(PromotionWaits then) {
        ProposedChange change = proposed;
        if (change == null) {
            return then.condition();
        }
        return options.waitsForMerge()
                ? Optional.of(new PromotionMergeWait(
                        change, commit.branch().head().revision().orElseThrow(), then))
                : Optional.empty();
    }

    Promotion link(Promotion promotion) {
        ProposedChange change = proposed;
        if (change == null) {
            return promotion;
        }
        OpenedRequest request = change.request();
        String head = request.proposal().commit();
        return promotion.through(new PullRequestLink(
                request.number(),
                request.url(),
                head,
                commit.branch().commitPage(head).orElse(null),
                false));
    }
}
