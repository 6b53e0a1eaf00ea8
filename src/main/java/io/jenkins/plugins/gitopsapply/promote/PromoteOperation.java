package io.jenkins.plugins.gitopsapply.promote;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.host.request.MergeWait;
import io.jenkins.plugins.gitopsapply.host.request.ReportedWait;
import io.jenkins.plugins.gitopsapply.host.request.RequestHosts;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.promote.repository.ConfigBranches;
import io.jenkins.plugins.gitopsapply.promote.repository.GitAccess;
import io.jenkins.plugins.gitopsapply.promote.wait.ChecksWait;
import io.jenkins.plugins.gitopsapply.promote.wait.GitRevert;
import io.jenkins.plugins.gitopsapply.promote.wait.PromotionMergeWait;
import io.jenkins.plugins.gitopsapply.promote.wait.RevertWait;
import io.jenkins.plugins.gitopsapply.run.Operation;
import io.jenkins.plugins.gitopsapply.run.PreparedPlan;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Commits a change to the config repository, and waits until it is live. It never writes a target's own object. */
@Restricted(NoExternalUse.class)
public record PromoteOperation(TargetSelection targets, RequestedEdits edits, GitAccess git, PromoteOptions options)
        implements Operation {
    public PromoteOperation {
        if (edits.revert() && options.revertOnFailure()) {
            throw Failure.invalid(
                    argument("revert") + " cannot be used with " + argument("revertOnFailure")
                            + ": that would deploy the reverted values again.",
                    "Remove one of them.");
        }
    }

    @Override
    public List<String> secrets() {
        return Stream.of(
                        targets.secrets(),
                        git.secrets(),
                        edits.from() == null ? List.<String>of() : edits.from().secrets())
                .flatMap(List::stream)
                .toList();
    }

    /** The repositories that it pushes to, so that a front end need bind only their hosts' credentials. It reads no Git. */
    public List<String> repositories(RunContext context) {
        return git.url() != null
                ? List.of(git.url())
                : select(context.silent()).stream()
                        .map(target -> TargetBranches.url(target, git).toString())
                        .distinct()
                        .toList();
    }

    /** The targets of a plan. */
    List<PromotionTarget> findTargets(RunContext context) {
        boolean checksImages = edits.from() != null
                || (context.options().action().writes()
                        && options.waits()
                        && !edits.images().isEmpty());
        return checksImages ? Parallel.map(select(context), PromotionTarget::withEarlierImages) : select(context);
    }

    /** A chart's version may be declared by a target's parent, in another repository. */
    private List<PromotionTarget> select(RunContext context) {
        return targets.find(context).stream()
                .map(target -> edits.isOnlyChartVersion() ? target.forChartVersion() : target)
                .toList();
    }

    /** Git itself keeps two writers apart. The locks only spare the later of two builds from being superseded. */
    @Override
    public Set<String> locks(RunContext context) {
        return targets.names().stream().map(PromoteOperation::lockName).collect(Collectors.toSet());
    }

    @Override
    public Set<String> locks(List<Subject> objects, RunContext context) {
        return objects.stream().map(object -> lockName(object.qualifiedName())).collect(Collectors.toSet());
    }

    private static String lockName(String target) {
        return "the promotion of " + target;
    }

    @Override
    public PreparedPlan plan(RunContext context) {
        if (context.options().action().destroys()) {
            throw Failure.invalid(
                    "A promotion has no " + argument("action") + " \""
                            + context.options().action().word() + "\".",
                    "Use plan or apply.");
        }
        options.checkFitsIn(context.options().timeout());
        return new PromotionPlanner(this, context).plan();
    }

    @Override
    public boolean findsItsOwnWrites() {
        return true;
    }

    @Override
    public List<Object> clients(RunContext context) {
        return Stream.concat(
                        targets.clients(context).stream(),
                        Stream.of(
                                new ConfigBranches(git, context),
                                options.checks(),
                                hosts(),
                                new ManualSyncs(() -> select(context.silent()))))
                .toList();
    }

    RequestHosts hosts() {
        return (repository, deadline) -> git.pullRequestsForPoll(GitUrl.parse("url", repository), deadline);
    }

    @Override
    public List<Class<?>> conditionTypes() {
        return Stream.concat(
                        targets.conditionTypes().stream(),
                        Stream.of(
                                ChecksWait.class,
                                GitRevert.class,
                                RevertWait.class,
                                PromotionMergeWait.class,
                                MergeWait.class,
                                ReportedWait.class))
                .toList();
    }
}
