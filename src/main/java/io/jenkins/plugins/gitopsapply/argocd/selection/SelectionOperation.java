package io.jenkins.plugins.gitopsapply.argocd.selection;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlannedChange;
import io.jenkins.plugins.gitopsapply.argocd.preview.PreviewedChanges;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOptions;
import io.jenkins.plugins.gitopsapply.argocd.sync.wait.ArgoCdOperation;
import io.jenkins.plugins.gitopsapply.argocd.sync.wait.ChildrenWait;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Plan;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.AllOf;
import io.jenkins.plugins.gitopsapply.run.PreparedPlan;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** An operation that decides on a course for each selected application. */
sealed interface SelectionOperation extends ArgoCdOperation permits SyncOperation, RollbackOperation {

    ApplicationSelection selection();

    /** Of these, it heeds those about pruning, waiting, terminating, adopting and previews. */
    DeployOptions options();

    @Override
    default List<String> secrets() {
        return connection().secrets();
    }

    default PreparedPlan propose(RunContext context, Function<SelectedApplication, SelectedApplication.Course> decide) {
        if (!Set.of(RunAction.PLAN, RunAction.APPLY).contains(context.options().action())) {
            throw new Failure("A sync or a rollback has no such action.", "Use plan or apply.");
        }
        var client = new ArgoCdClient(connection(), context);
        ServerInfo server = client.connect();
        var problems = new Problems();
        List<SelectedApplication> targets = selection().find(client, server).stream()
                .map(live -> new SelectedApplication(live, server, client, options(), problems))
                .toList();
        List<SelectedApplication.Course> courses = Parallel.map(targets, decide);
        List<PlannedChange> decisions =
                courses.stream().map(SelectedApplication.Course::decision).toList();
        PreviewedChanges previewed = PreviewedChanges.of(
                courses.stream().map(SelectedApplication.Course::preview).toList(),
                PreviewedChanges.Mode.of(options()),
                true,
                client);
        List<Change> changes = previewed.changes();
        List<String> commits = changes.stream()
                .map(change -> change.subject() + " " + change.revision())
                .toList();
        return new PreparedPlan(
                Plan.of(
                                server.url(),
                                decisions.stream().map(PlannedChange::goal).toList(),
                                commits,
                                changes)
                        .boundTo(previewed.contents()),
                problems.failure(),
                decisions.stream()
                        .flatMap(decision -> decision.writes().stream())
                        .toList(),
                () -> AllOf.of(courses.stream()
                        .flatMap(course -> course.deploy().stream())
                        .map(previewed::bind)
                        .map(deploy -> options().has(DeployOption.WAIT_FOR_CHILDREN)
                                ? ChildrenWait.following(deploy, server)
                                : deploy)
                        .toList()));
    }
}
