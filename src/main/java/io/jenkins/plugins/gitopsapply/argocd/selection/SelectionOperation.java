package io.jenkins.plugins.gitopsapply.argocd.selection;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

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
import io.jenkins.plugins.gitopsapply.run.PreparedPlan;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.wait.AllOf;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** An operation that makes a plan for each selected application. */
sealed interface SelectionOperation extends ArgoCdOperation permits SyncOperation, RollbackOperation {

    ApplicationSelection selection();

    DeployOptions options();

    @Override
    default List<String> secrets() {
        return connection().secrets();
    }

    default PreparedPlan preparePlan(
            RunContext context, Function<SelectedApplication, SelectedApplication.SelectedPlan> decide) {
        if (!Set.of(RunAction.PLAN, RunAction.APPLY).contains(context.options().action())) {
            throw Failure.invalid(
                    argument("action") + " must be plan or apply for a sync or a rollback.", "Use one of them.");
        }
        var client = new ArgoCdClient(connection(), context);
        ServerInfo server = client.connect();
        var problems = new Problems();
        List<SelectedApplication> targets = selection().find(client, server).stream()
                .map(live -> new SelectedApplication(live, server, client, options(), problems))
                .toList();
        List<SelectedApplication.SelectedPlan> plans = Parallel.map(targets, decide);
        List<PlannedChange> plannedChanges = plans.stream()
                .map(SelectedApplication.SelectedPlan::plannedChange)
                .toList();
        PreviewedChanges previewed = PreviewedChanges.of(
                plans.stream().map(SelectedApplication.SelectedPlan::preview).toList(),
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
                                plannedChanges.stream().map(PlannedChange::goal).toList(),
                                commits,
                                changes)
                        .boundTo(previewed.contents()),
                problems.failure(),
                plannedChanges.stream()
                        .flatMap(plannedChange -> plannedChange.writes().stream())
                        .toList(),
                () -> AllOf.of(plans.stream()
                        .flatMap(plan -> plan.deploy().stream())
                        .map(previewed::bind)
                        .map(deploy -> options().has(DeployOption.WAIT_FOR_CHILDREN)
                                ? ChildrenWait.following(deploy, server)
                                : deploy)
                        .toList()));
    }
}
