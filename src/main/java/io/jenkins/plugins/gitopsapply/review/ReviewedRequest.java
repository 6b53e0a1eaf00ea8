package io.jenkins.plugins.gitopsapply.review;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNullElse;

import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.host.CommitStatus;
import io.jenkins.plugins.gitopsapply.host.PullRequest;
import io.jenkins.plugins.gitopsapply.host.PullRequests;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.promote.repository.ConfigBranch;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.review.render.Findings;
import io.jenkins.plugins.gitopsapply.review.source.ComparedCommits;
import io.jenkins.plugins.gitopsapply.review.source.ReviewedRevision;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.util.Optional;

/**
 * The pull request that a review is about, and that gets its comment and commit status.
 *
 * @param branchHead where its branch is, which the host's API may learn seconds later; empty unless that is a branch of this repository
 */
record ReviewedRequest(
        ReviewOperation operation,
        PullRequests host,
        PullRequest found,
        ConfigBranch base,
        Optional<String> branchHead,
        RunContext context) {

    static ReviewedRequest read(ReviewOperation operation, int number, RunContext context) {
        ReviewedRevision revision = operation.revision();
        if (context.options().action() == RunAction.REVIEW
                && operation.git().login(revision.repository()).readOnly()) {
            throw new Failure(
                    ErrorCode.ACCESS_DENIED,
                    "The Git host of " + revision.url() + " is read-only for this job, so the review cannot be posted.",
                    "Set " + argument("action") + " to plan, or ask an administrator for a host that allows writes.");
        }
        PullRequests host = operation.git().pullRequests(revision.repository(), context.retry());
        PullRequest found = host.read(number);
        if (!found.isOpen()) {
            throw new Failure(
                    "Pull request " + number + " is " + (found.isMerged() ? "merged" : "closed") + ".",
                    "Review it only while it is open.");
        }
        if (revision.base() != null && !revision.base().equals(found.targetBranch())) {
            throw Failure.invalid(
                    "Pull request " + number + " is for the branch " + found.targetBranch() + ", and not for "
                            + argument("base") + " \"" + revision.base() + "\".",
                    "Leave out " + argument("base") + ".");
        }
        ConfigBranch base = operation.branch(found.targetBranch(), context);
        var request = new ReviewedRequest(operation, host, found, base, headOfBranch(found, base), context);
        String named = revision.head();
        if (named != null && !named.equals(request.head()) && !named.equals(found.sourceBranch())) {
            throw new Failure(
                    ErrorCode.SUPERSEDED,
                    "Pull request " + number + " is at " + Revisions.shortened(request.head()) + ", and not at "
                            + argument("head") + " \"" + Revisions.shortened(named) + "\".",
                    "Leave out " + argument("head") + " to review the pull request as it is now.");
        }
        return request;
    }

    private static Optional<String> headOfBranch(PullRequest request, ConfigBranch base) {
        return request.fromFork()
                ? Optional.empty()
                : base.client().branchOf("refs/heads/" + request.sourceBranch()).id();
    }

    String head() {
        return branchHead.orElse(found.head());
    }

    /** Gitea also lets an account that may only read open a pull request with no branch and no fork. */
    boolean isFromOutside() {
        return branchHead.isEmpty();
    }

    /** Returns why it could not be posted, so that the report still has the review. */
    Optional<Failure> publish(Findings findings, ComparedCommits commits) {
        return post(comment().of(findings, commits), findings.failure().isEmpty(), findings.summary());
    }

    /** Otherwise the comment on an earlier commit would stand as if it were about this one. */
    void publishFailure(Failure failure) {
        post(
                comment().ofFailure(head(), failure.explanation()),
                false,
                "not reviewed: " + failure.explanation().cause());
    }

    private ReviewComment comment() {
        return new ReviewComment(scope(), host.limits(), operation.options().buildUrl(), context.log());
    }

    /** Reviews for several servers or selectors each have a comment and a status of their own. */
    private String scope() {
        String server = operation.connection().endpoint().url().replaceFirst("^\\w+://", "");
        String selector = operation.options().selector();
        return requireNonNullElse(context.options().label(), selector == null ? server : server + " " + selector);
    }

    private Optional<Failure> post(String comment, boolean success, String description) {
        if (context.options().action() != RunAction.REVIEW) {
            return Optional.empty();
        }
        String name = context.log().shown("gitops-apply/review (" + scope() + ")");
        try {
            // The build of a newer commit may have finished first.
            if (headOfBranch(found, base)
                    .orElseGet(() -> host.read(found.number()).head())
                    .equals(head())) {
                host.comment(found.number(), name, comment);
                context.log().event("Posted the review on " + found.url());
            } else {
                context.log()
                        .warn("The pull request has a newer commit, so its comment is left to the review of that one.");
            }
            host.setStatus(
                    head(),
                    new CommitStatus(
                            name,
                            success ? CommitStatus.CheckState.SUCCESS : CommitStatus.CheckState.FAILURE,
                            context.log().shown(description),
                            requireNonNullElse(operation.options().buildUrl(), found.url())));
            return Optional.empty();
        } catch (Deadline.Aborted e) {
            throw e;
        } catch (Failure e) {
            if (!success) {
                context.log()
                        .warn("The review was not posted. " + e.explanation().line());
            }
            return Optional.of(e);
        }
    }
}
