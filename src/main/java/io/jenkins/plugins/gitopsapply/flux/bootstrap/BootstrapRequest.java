package io.jenkins.plugins.gitopsapply.flux.bootstrap;

import static java.util.Objects.requireNonNull;

import io.jenkins.plugins.gitopsapply.flux.CommitOptions;
import io.jenkins.plugins.gitopsapply.flux.FluxBootstrap;
import io.jenkins.plugins.gitopsapply.git.LoggedCommit;
import io.jenkins.plugins.gitopsapply.git.ProposalBranch;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.host.PullRequests;
import io.jenkins.plugins.gitopsapply.host.request.MergeWait;
import io.jenkins.plugins.gitopsapply.host.request.OpenedRequest;
import io.jenkins.plugins.gitopsapply.host.request.Proposal;
import io.jenkins.plugins.gitopsapply.host.request.ReportedWait;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.Plan;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.Write;
import io.jenkins.plugins.gitopsapply.report.MarkdownReport;
import io.jenkins.plugins.gitopsapply.report.Outcome;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.PreparedPlan;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.wait.Sequence;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/** The pull request of a bootstrap. Its branch is always one commit on top of the branch that Flux follows. */
final class BootstrapRequest {
    private final FluxBootstrap bootstrap;
    private final CommitOptions.ReviewRequest options;
    private final ProposalBranch branch;
    private final GitFiles files;
    private final RunContext context;
    private final String run = UUID.randomUUID().toString();
    private final AtomicReference<Proposal> proposal = new AtomicReference<>();
    private final AtomicReference<OpenedRequest> opened = new AtomicReference<>();

    BootstrapRequest(
            FluxBootstrap bootstrap,
            CommitOptions.ReviewRequest options,
            ProposalBranch branch,
            GitFiles files,
            RunContext context) {
        this.bootstrap = bootstrap;
        this.options = options;
        this.branch = branch;
        this.files = files;
        this.context = context;
    }

    boolean waitsForMerge() {
        return options.merge().waitsForMerge();
    }

    /** The branch's entry in the plan. It has the push and the request as its writes. */
    Change plan(BootstrapGuards guards) {
        String base = files.snapshot().branch();
        if (!files.snapshot().branchExists()) {
            guards.refuse(
                    "A pull request needs the branch " + base + ", which does not exist.",
                    "Push a first commit to it, such as a README.");
        }
        Optional<LoggedCommit> head = branch.head();
        head.filter(commit -> !branch.isOwn(commit))
                .ifPresent(commit -> guards.refuse(
                        "The branch " + branch.name() + " cannot be replaced, because its commit "
                                + Revisions.shortened(commit.id()) + " was not made for a bootstrap's pull request.",
                        "Merge or close any pull request from it, and delete it."));
        if (context.options().action().writes()) {
            // This refuses an unknown kind of host or a missing token, before the push.
            host();
        }
        boolean finishes = waitsForMerge() && !context.options().action().destroys();
        return Change.of(subject(), head.isEmpty() ? Change.Action.CREATE : Change.Action.UPDATE, Comparison.SAME)
                .withNotes(List.of("The run opens a pull request from it into " + base + ", or updates the open one."
                        + (finishes ? "" : " After the merge, run again.")));
    }

    private Subject subject() {
        return new Subject("Branch", branch.name(), null);
    }

    private PullRequests host() {
        return bootstrap.hosts().of(repository(), context.deadline());
    }

    private String repository() {
        return bootstrap.remote().address("url").toString();
    }

    void push(String message) {
        Snapshot base = files.snapshot();
        boolean open = context.retry()
                .call(() -> host().findOpen(branch.name(), base.branch()))
                .isPresent();
        LoggedCommit commit = branch.replace(
                base, files.editOn(base, message), bootstrap.commits().author(), open, earlier -> {});
        proposal.set(new Proposal(
                repository(), branch.name(), base.branch(), commit.id(), message.strip(), run, options.buildUrl()));
        context.log().event("Pushed " + Revisions.shortened(commit.id()) + " to the branch " + branch.name());
    }

    /** @param afterMerge what else to wait for, where the run waits for the merge */
    PreparedPlan addTo(PreparedPlan prepared, Optional<WaitCondition> afterMerge) {
        var open = new Write(
                BootstrapPhase.Stage.OPEN_REQUEST.position(),
                List.of(subject()),
                () -> opened.set(requireNonNull(proposal.get())
                        .open(description(prepared.plan()), options.merge(), bootstrap.hosts(), context)));
        return new PreparedPlan(
                prepared.plan(),
                prepared.refusal(),
                Stream.concat(prepared.writes().stream(), Stream.of(open)).toList(),
                () -> Optional.ofNullable(opened.get())
                        .filter(any -> waitsForMerge())
                        .map(request -> waitFor(request, afterMerge)),
                this::withAddress);
    }

    private WaitCondition waitFor(OpenedRequest request, Optional<WaitCondition> afterMerge) {
        var merge = new MergeWait(request, options.merge());
        return afterMerge
                .<WaitCondition>map(then -> new Sequence(merge, ReportedWait.of(request, null, then)))
                .orElse(merge);
    }

    private String description(Plan plan) {
        return MarkdownReport.of(
                Report.started(RunAction.PLAN, context.options().label())
                        .withPlan(plan)
                        .ended(Outcome.SUCCEEDED, null)
                        .shown(context.secrets(), context.log()::shown));
    }

    private Report withAddress(Report report) {
        OpenedRequest request = opened.get();
        return request == null
                ? report
                : report.withChanges(report.changes().stream()
                        .map(change -> change.subject().equals(subject()) ? change.withUrl(request.url()) : change)
                        .toList());
    }
}
