package io.jenkins.plugins.gitopsapply.argocd.promotion;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.Client;
import io.jenkins.plugins.gitopsapply.argocd.client.Server;
import io.jenkins.plugins.gitopsapply.argocd.kind.Decision;
import io.jenkins.plugins.gitopsapply.argocd.kind.Settings;
import io.jenkins.plugins.gitopsapply.argocd.preview.Preview;
import io.jenkins.plugins.gitopsapply.argocd.sync.Watches;
import io.jenkins.plugins.gitopsapply.argocd.sync.WatchingOperation;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Plan;
import io.jenkins.plugins.gitopsapply.report.Action;
import io.jenkins.plugins.gitopsapply.run.Context;
import io.jenkins.plugins.gitopsapply.run.Proposal;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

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
        List<Target> targets = selection().find(client, server).stream()
                .map(live -> new Target(live, server, client, switches()))
                .toList();
        List<Target.Course> courses = Parallel.map(targets, decide);
        List<Decision> decisions = courses.stream().map(Target.Course::decision).toList();
        List<Preview> previews = IntStream.range(0, targets.size())
                .mapToObj(i -> new Preview(
                        decisions.get(i).change(),
                        targets.get(i).id(),
                        targets.get(i).live(),
                        courses.get(i).spec(),
                        switches().contains(Settings.Switch.SYNC_PRUNE)))
                .toList();
        List<Change> changes = Settings.previews(switches())
                ? Preview.of(previews, switches().contains(Settings.Switch.PREVIEW_BY_COPY), client)
                : previews.stream().map(Preview::change).toList();
        List<String> commits = changes.stream()
                .map(change -> change.subject() + " " + change.revision())
                .toList();
        return new Proposal(
                Plan.of(server.url(), decisions.stream().map(Decision::goal).toList(), commits, changes),
                Optional.empty(),
                decisions.stream()
                        .flatMap(decision -> decision.writes().stream())
                        .toList(),
                () -> Watches.pending(courses.stream()
                        .flatMap(course -> course.watch().stream())
                        .toList()));
    }
}
