package io.jenkins.plugins.gitopsapply.flux.bootstrap;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNull;

import io.jenkins.plugins.gitopsapply.flux.CommitOptions;
import io.jenkins.plugins.gitopsapply.flux.FluxBootstrap;
import io.jenkins.plugins.gitopsapply.git.GitClient;
import io.jenkins.plugins.gitopsapply.git.GitRemote;
import io.jenkins.plugins.gitopsapply.git.PushResult;
import io.jenkins.plugins.gitopsapply.git.Snapshot;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.util.ArrayList;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;

/** The commit that a run makes, if any: to the branch that Flux follows, or to the one for review. */
final class BootstrapCommit {
    private final CommitOptions commits;
    private final RunContext context;
    private final GitClient git;
    private final GitFiles followed;
    private final GitFiles files;
    private final AtomicReference<String> revision;
    private final Optional<BootstrapRequest> request;

    /** @param edit works out what a branch should hold, given that branch and the one that Flux follows */
    BootstrapCommit(
            FluxBootstrap bootstrap,
            GitRemote remote,
            BiFunction<Snapshot, Snapshot, GitFiles> edit,
            RunContext context) {
        this.commits = bootstrap.commits();
        this.context = context;
        this.git = new GitClient(remote, context.retry());
        Snapshot head = git.fetchOrStart(commits.branch(), commits.branch());
        this.followed = edit.apply(head, head);
        String review = commits.reviewBranch();
        this.request = Optional.ofNullable(commits.pullRequest())
                .filter(any -> followed.differ())
                .map(options -> new BootstrapRequest(
                        bootstrap, options, git.proposalBranch(requireNonNull(review)), followed, context));
        this.files = review != null && followed.differ() && request.isEmpty()
                ? edit.apply(git.fetchOrStart(review, commits.branch()), head)
                : followed;
        this.revision = new AtomicReference<>(files.snapshot().revision().orElse(""));
    }

    /** The edit as the branch that Flux follows would get it, at once or by a merge. */
    GitFiles followed() {
        return followed;
    }

    GitFiles files() {
        return files;
    }

    boolean forReview() {
        return request.isPresent() || !files.snapshot().branch().equals(commits.branch());
    }

    /** Empty where none was asked for, or nothing in Git changes. */
    Optional<BootstrapRequest> request() {
        return request;
    }

    /** After the push, the commit to wait for: this run's, or else the head that already had the files. */
    String revision() {
        return requireNonNull(revision.get());
    }

    BootstrapPhase phase(BootstrapPhase.Stage stage, String summary, BootstrapGuards guards) {
        Snapshot base = files.snapshot();
        String message = commits.message(summary);
        var changes = new ArrayList<Change>();
        request.map(each -> each.plan(guards))
                .or(() -> branchChange(stage == BootstrapPhase.Stage.PUSH || files.differ()))
                .ifPresent(changes::add);
        files.changes(context.secrets())
                .forEach(file ->
                        changes.add(file.withProposed(request.isPresent() && file.action() != Change.Action.NONE)));
        if (request.isPresent()) {
            return BootstrapPhase.of(changes, stage, () -> request.get().push(message));
        }
        return BootstrapPhase.of(changes, stage, () -> {
            PushResult pushed = git.push(
                    base,
                    head -> files.editOn(head, message),
                    commits.author(),
                    "Set " + argument("reviewBranch") + " to push the change to another branch.");
            revision.set(pushed.ownCommit().orElse(pushed.head()));
            context.log()
                    .event(Revisions.shortened(pushed.ownCommit()
                            .map(commit -> "Pushed " + commit + " to the branch " + base.branch())
                            .orElse("No commit was needed: the branch " + base.branch() + " has these files at "
                                    + pushed.head())));
        });
    }

    private Optional<Change> branchChange(boolean needed) {
        Snapshot base = files.snapshot();
        boolean created = needed && !base.branchExists();
        var notes = new ArrayList<String>();
        if (created) {
            notes.add(
                    base.source().map(start -> "It starts from " + start + ".").orElse("It starts with no history."));
        }
        if (forReview()) {
            notes.add("The change waits here for review. Merge it into " + commits.branch() + ", then run again.");
        }
        var subject = new Subject("Branch", base.branch(), null);
        return notes.isEmpty()
                ? Optional.empty()
                : Optional.of(Change.of(subject, created ? Change.Action.CREATE : Change.Action.NONE, Comparison.SAME)
                        .withNotes(notes));
    }
}
