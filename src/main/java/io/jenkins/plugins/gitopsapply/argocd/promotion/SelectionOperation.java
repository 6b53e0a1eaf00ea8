package io.jenkins.plugins.gitopsapply.argocd.promotion;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.Client;
import io.jenkins.plugins.gitopsapply.argocd.client.Server;
import io.jenkins.plugins.gitopsapply.argocd.kind.Decision;
import io.jenkins.plugins.gitopsapply.argocd.kind.Settings;
import io.jenkins.plugins.gitopsapply.argocd.preview.PreviewedChanges;
import io.jenkins.plugins.gitopsapply.argocd.sync.Children;
import io.jenkins.plugins.gitopsapply.argocd.sync.Watches;
import io.jenkins.plugins.gitopsapply.argocd.sync.WatchingOperation;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Plan;
import io.jenkins.plugins.gitopsapply.report.Action;
import io.jenkins.plugins.gitopsapply.run.Context;
import io.jenkins.plugins.gitopsapply.run.Proposal;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** An operation that decides on a course for each selected application. */
sealed interface SelectionOperation extends WatchingOperation permits SyncApplications, RollBackApplications {

    Selection selection();

    /** Of these, it heeds those about pruning, waiting, terminating, adopting and previews. */
    Set<Settings.Switch> switches();

    @Override
    default List<String> secrets() {
        return connection().secrets();
    }

    default Proposal propose(Context context, Function<Target, Target.Course> decide) {
        if (!Set.of(Action.PLAN, Action.APPLY).contains(context.options().action())) {
            throw new Failure("A sync or a rollback has no such action.", "Use plan or apply.");
        }
        var client = new Client(connection(), context);
        Server server = client.connect();
        var problems = new Problems();
        List<Target> targets = selection().find(client, server).stream()
                .map(live -> new Target(live, server, client, switches(), problems))
                .toList();
        List<Target.Course> courses = Parallel.map(targets, decide);
        List<Decision> decisions = courses.stream().map(Target.Course::decision).toList();
        PreviewedChanges previewed = PreviewedChanges.of(
                courses.stream().map(Target.Course::preview).toList(), Settings.preview(switches()), true, client);
        List<Change> changes = previewed.changes();
        List<String> commits = changes.stream()
                .map(change -> change.subject() + " " + change.revision())
                .toList();
        return new Proposal(
                Plan.of(server.url(), decisions.stream().map(Decision::goal).toList(), commits, changes)
                        .boundTo(previewed.contents()),
                problems.failure(),
                decisions.stream()
                        .flatMap(decision -> decision.writes().stream())
                        .toList(),
                () -> Watches.pending(courses.stream()
                        .flatMap(course -> course.deploy().stream())
                        .map(previewed::bind)
                        .map(deploy -> switches().contains(Settings.Switch.WAIT_FOR_CHILDREN)
                                ? Children.after(deploy, server)
                                : deploy)
                        .toList()));
    }
}
