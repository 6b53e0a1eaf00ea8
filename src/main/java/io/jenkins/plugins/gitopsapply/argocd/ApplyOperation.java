package io.jenkins.plugins.gitopsapply.argocd;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.Client;
import io.jenkins.plugins.gitopsapply.argocd.client.Connection;
import io.jenkins.plugins.gitopsapply.argocd.client.Crds;
import io.jenkins.plugins.gitopsapply.argocd.client.Server;
import io.jenkins.plugins.gitopsapply.argocd.kind.Decision;
import io.jenkins.plugins.gitopsapply.argocd.kind.Kind;
import io.jenkins.plugins.gitopsapply.argocd.kind.Planning;
import io.jenkins.plugins.gitopsapply.argocd.kind.Pruning;
import io.jenkins.plugins.gitopsapply.argocd.kind.Settings;
import io.jenkins.plugins.gitopsapply.argocd.preview.PreviewedChanges;
import io.jenkins.plugins.gitopsapply.argocd.sync.Children;
import io.jenkins.plugins.gitopsapply.argocd.sync.Watch;
import io.jenkins.plugins.gitopsapply.argocd.sync.Watches;
import io.jenkins.plugins.gitopsapply.argocd.sync.WatchingOperation;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.Input;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Task;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Plan;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.run.Context;
import io.jenkins.plugins.gitopsapply.run.Log;
import io.jenkins.plugins.gitopsapply.run.Proposal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans, applies or destroys the objects that manifests declare.
 *
 * @param onlyKind the one kind that the input may hold, and need not name; null for any
 */
public record ApplyOperation(
        Connection connection, Input input, @Nullable String onlyKind, Settings settings) implements WatchingOperation {
    @Override
    public List<String> secrets() {
        return Stream.concat(connection.secrets().stream(), input.variables().secret().values().stream())
                .toList();
    }

    @Override
    public Set<String> claims(Context context) {
        var problems = new Problems();
        Map<Kind, List<Document>> objects = intake().read(problems);
        Server server = connect(() -> new Client(connection, context).greet(), () -> problems);
        Stream<Subject> declared = objects.values().stream()
                .flatMap(List::stream)
                .map(document -> new Subject(document.kind(), document.name(), null));
        return Stream.concat(declared, prunable(context))
                .map(subject -> server.claim(subject.kind(), subject.name()))
                .collect(Collectors.toSet());
    }

    private Stream<Subject> prunable(Context context) {
        if (!settings.has(Settings.Switch.PRUNE)) {
            return Stream.empty();
        }
        // The plan will say all of this again.
        try (var silent = new Log(line -> {})) {
            var client = new Client(connection, new Context(context.options(), context.deadline(), silent));
            return new Pruning(Planning.start(client, settings, new Problems())).owned(intake().kinds(true)).stream();
        }
    }

    @Override
    public Proposal plan(Context context) {
        var problems = new Problems();
        try (var reading =
                new Task<>(context.deadline(), "the input was still being read", () -> intake().read(problems))) {
            Planning planning =
                    connect(() -> Planning.start(new Client(connection, context), settings, problems), () -> {
                        reading.result();
                        return problems;
                    });
            Map<Kind, List<Document>> objects = Intake.check(reading.result(), planning);
            problems.throwIfAny();
            return propose(objects, planning);
        }
    }

    /** What is wrong with the input is told before any fault of the server's. */
    private static <T> T connect(Supplier<T> contact, Supplier<Problems> ofInput) {
        try {
            return contact.get();
        } catch (Deadline.Aborted e) {
            throw e;
        } catch (Failure e) {
            throw ofInput.get().failure().orElse(e);
        }
    }

    private Proposal propose(Map<Kind, List<Document>> objects, Planning planning) {
        objects.values().stream()
                .flatMap(List::stream)
                .filter(document -> document.kind().equals(Crds.PROJECT))
                .forEach(planning.deploys()::declareProject);
        List<Decision> decisions = decide(objects, planning);
        List<Change> changes = decisions.stream().map(Decision::change).toList();
        PreviewedChanges previewed = planning.deploys().preview(changes, planning);
        return new Proposal(
                plan(decisions, previewed.among(changes), planning).boundTo(previewed.contents()),
                planning.problems().failure(),
                decisions.stream()
                        .flatMap(decision -> decision.writes().stream())
                        .toList(),
                () -> Watches.pending(watches(planning, previewed)));
    }

    private Intake intake() {
        return new Intake(input, onlyKind);
    }

    /** What depends on others is deleted first, and planned first, so that they know it is going. */
    private List<Decision> decide(Map<Kind, List<Document>> objects, Planning planning) {
        var decisions = new ArrayList<Decision>();
        for (Kind kind : intake().kinds(planning.destroys())) {
            Optional.ofNullable(objects.get(kind)).ifPresent(ofKind -> decisions.addAll(kind.plan(ofKind, planning)));
        }
        if (settings.has(Settings.Switch.PRUNE)) {
            decisions.addAll(new Pruning(planning).plan(intake().kinds(true), decisions));
        }
        return decisions;
    }

    private List<Watch> watches(Planning planning, PreviewedChanges previewed) {
        return Stream.concat(planning.deploys().watches(previewed), planning.watches().stream())
                .map(watch -> settings.has(Settings.Switch.WAIT_FOR_CHILDREN)
                        ? Children.after(watch, planning.server())
                        : watch)
                .toList();
    }

    private Plan plan(List<Decision> decisions, List<Change> changes, Planning planning) {
        List<Change> applications = decisions.stream()
                .filter(decision -> !decision.goal().isEmpty())
                .map(Decision::change)
                .filter(change -> change.kind().equals(Crds.APPLICATION) && change.action() != Change.Action.DELETE)
                .toList();
        List<String> commits = applications.stream().anyMatch(change -> change.revision() == null)
                ? List.of()
                : applications.stream()
                        .map(change -> change.subject() + " " + change.revision())
                        .toList();
        return Plan.of(
                planning.server().url(),
                decisions.stream()
                        .map(Decision::goal)
                        .filter(goal -> !goal.isEmpty())
                        .toList(),
                commits,
                changes);
    }
}
