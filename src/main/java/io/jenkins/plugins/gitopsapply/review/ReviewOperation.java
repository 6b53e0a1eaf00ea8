package io.jenkins.plugins.gitopsapply.review;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.git.ResolvedRevision;
import io.jenkins.plugins.gitopsapply.kube.LabelSelector;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Plan;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import io.jenkins.plugins.gitopsapply.promote.repository.ConfigBranch;
import io.jenkins.plugins.gitopsapply.promote.repository.GitAccess;
import io.jenkins.plugins.gitopsapply.report.ReviewSummary;
import io.jenkins.plugins.gitopsapply.review.render.Finding;
import io.jenkins.plugins.gitopsapply.review.render.Findings;
import io.jenkins.plugins.gitopsapply.review.render.IgnoredPaths;
import io.jenkins.plugins.gitopsapply.review.render.Reviewer;
import io.jenkins.plugins.gitopsapply.review.source.ComparedCommits;
import io.jenkins.plugins.gitopsapply.review.source.ReviewedRevision;
import io.jenkins.plugins.gitopsapply.run.Operation;
import io.jenkins.plugins.gitopsapply.run.PreparedPlan;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Shows what a change of a config repository would do to the applications. Nothing that is deployed changes, so all of it
 * is the plan phase. That may be repeated, since the comment and the status replace those of an earlier run.
 */
@Restricted(NoExternalUse.class)
public record ReviewOperation(
        ArgoCdConnection connection, GitAccess git, ReviewedRevision revision, ReviewOptions options)
        implements Operation {

    @Override
    public List<String> secrets() {
        return Stream.concat(connection.secrets().stream(), git.secrets().stream())
                .toList();
    }

    @Override
    public Set<String> locks(RunContext context) {
        return Set.of();
    }

    @Override
    public PreparedPlan plan(RunContext context) {
        var selector = new LabelSelector(requireNonNullElse(options.selector(), ""));
        var ignored = new IgnoredPaths(options.ignore());
        var client = new ArgoCdClient(connection, context);
        if (client.core()) {
            throw Failure.invalid(
                    "A review needs Argo CD's API server, which " + argument("core") + " does not use.",
                    "Connect with a token, or with " + argument("portForward") + ".");
        }
        Optional<ReviewedRequest> request =
                Optional.ofNullable(revision.pullRequest()).map(number -> ReviewedRequest.read(this, number, context));
        ConfigBranch base = request.map(ReviewedRequest::base)
                .orElseGet(() -> branch(requireNonNullElse(revision.base(), ""), context));
        String head = request.map(ReviewedRequest::head).orElseGet(() -> namedHead(base));
        ComparedCommits commits;
        Findings findings;
        try {
            checkFork(request, base, head);
            commits = ComparedCommits.of(base, head);
            findings = Reviewer.review(client, commits, selector, ignored, options.previewByCopy());
        } catch (Deadline.TimedOut | Deadline.Aborted e) {
            throw e;
        } catch (Failure e) {
            request.ifPresent(each -> each.publishFailure(e));
            throw e;
        }
        findings.warnings()
                .forEach(warning ->
                        context.log().warn(warning.text(UnaryOperator.identity(), UnaryOperator.identity())));
        context.log()
                .event("Reviewed " + Revisions.shortened(head) + ": " + findings.summary() + " (" + findings.untouched()
                        + " untouched).");
        Optional<Failure> notPublished = request.flatMap(each -> each.publish(findings, commits));
        return prepared(findings, commits, findings.failure().or(() -> notPublished), context.secrets());
    }

    /** @param name empty for the default branch */
    ConfigBranch branch(String name, RunContext context) {
        return ConfigBranch.resolve(
                revision.repository(),
                name,
                git,
                context,
                what -> Failure.invalid(
                        argument("base") + " is " + what + ".", "Name the branch that the change is merged into."));
    }

    private String namedHead(ConfigBranch base) {
        String named = requireNonNull(revision.head());
        if (Revisions.isCommit(named)) {
            return named;
        }
        // The refs of pull requests are left out, since they may lead into a fork.
        return Optional.of(base.client().branchOf(named))
                .filter(ResolvedRevision::isBranch)
                .flatMap(ResolvedRevision::id)
                .orElseThrow(() -> Failure.invalid(
                        argument("head") + " \"" + named + "\" is neither a branch of " + revision.url()
                                + " nor a whole commit id.",
                        "Check the name, and that the branch has been pushed."));
    }

    /** Without a pull request to ask about, only a commit that a branch is at is known not to be a fork's. */
    private void checkFork(Optional<ReviewedRequest> request, ConfigBranch base, String head) {
        if (git.login(revision.repository()).host().allowForks()) {
            return;
        }
        boolean fork = revision.forkBuild()
                || request.filter(ReviewedRequest::isFromOutside).isPresent();
        if (fork || (request.isEmpty() && !base.client().isBranchHead(head))) {
            throw new Failure(
                    ErrorCode.ACCESS_DENIED,
                    (fork
                                    ? "The pull request comes from a fork, and not from a branch of the repository"
                                    : "No branch is at " + Revisions.shortened(head) + ", so it may come from a fork")
                            + ". It is not rendered, because Argo CD would run its plugins and use its decryption keys on those files.",
                    "Push the change to a branch of the repository, or ask an administrator to set "
                            + argument("allowForks") + " for the Git host.");
        }
    }

    private static PreparedPlan prepared(
            Findings findings, ComparedCommits commits, Optional<Failure> failure, Secrets secrets) {
        List<Change> changes = findings.all().stream()
                .map(finding -> finding.change().withUrl(findings.page(finding).orElse(null)))
                .toList();
        Function<Predicate<Finding>, List<String>> names =
                which -> findings.names(which).stream().map(secrets::maskName).toList();
        var summary = new ReviewSummary(
                commits.branch(),
                commits.before(),
                commits.after(),
                findings.untouched(),
                names.apply(finding -> finding.error().isPresent()),
                names.apply(finding -> !finding.isEvaluated()),
                names.apply(finding -> !finding.isComparable()));
        return new PreparedPlan(
                Plan.of(findings.server().url(), List.of(commits.before() + ".." + commits.after()), changes),
                failure,
                List.of(),
                Optional::empty,
                report -> report.withReview(summary));
    }
}
