package io.jenkins.plugins.gitopsapply.argocd;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.kind.ObjectKind;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlannedChange;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.kind.application.RenamedApplications;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.OwnerPruning;
import io.jenkins.plugins.gitopsapply.argocd.kind.prediction.FailurePrediction;
import io.jenkins.plugins.gitopsapply.argocd.preview.PreviewedChanges;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.argocd.sync.wait.ArgoCdOperation;
import io.jenkins.plugins.gitopsapply.argocd.sync.wait.ChildrenWait;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.ManifestInput;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.net.BackgroundTask;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Plan;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.run.PreparedPlan;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.wait.AllOf;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Plans, applies or destroys the objects that manifests declare.
 *
 * @param onlyKind the one kind that the input may hold, and need not name; null for any
 */
@Restricted(NoExternalUse.class)
public record ApplyOperation(
        ArgoCdConnection connection,
        ManifestInput input,
        @Nullable String onlyKind,
        ApplyOptions settings) implements ArgoCdOperation {
    @Override
    public List<String> secrets() {
        return Stream.concat(connection.secrets().stream(), input.variables().secret().values().stream())
                .toList();
    }

    @Override
    public Set<String> locks(RunContext context) {
        input.variables().requireValues();
        var problems = new Problems();
        Map<ObjectKind, List<Document>> objects = loader().read(problems);
        ServerInfo server = connect(() -> new ArgoCdClient(connection, context).readServerInfo(), () -> problems);
        Stream<Subject> declared = objects.values().stream()
                .flatMap(List::stream)
                .map(document -> new Subject(document.kind(), document.name(), null));
        return Stream.concat(declared, prunable(context))
                .map(subject -> server.lockName(subject.kind(), subject.name()))
                .collect(Collectors.toSet());
    }

    private Stream<Subject> prunable(RunContext context) {
        if (!settings.has(ApplyOptions.Switch.PRUNE)) {
            return Stream.empty();
        }
        var client = new ArgoCdClient(connection, context.silent());
        return new OwnerPruning(PlanningContext.start(client, settings, new Problems()))
                .owned(loader().kinds(true)).stream();
    }

    @Override
    public PreparedPlan plan(RunContext context) {
        checkUnsetVariables(context);
        var problems = new Problems();
        try (var reading = new BackgroundTask<>(
                context.deadline(), "the input was still being read", () -> loader().read(problems))) {
            PlanningContext planning = connect(
                    () -> PlanningContext.start(new ArgoCdClient(connection, context), settings, problems), () -> {
                        reading.result();
                        return problems;
                    });
            Map<ObjectKind, List<Document>> objects = ManifestLoader.check(reading.result(), planning);
            problems.throwIfAny();
            return preparePlan(objects, planning);
        }
    }

    private void checkUnsetVariables(RunContext context) {
        List<String> unset = input.variables().unset();
        if (context.options().action().writes()) {
            input.variables().requireValues();
        } else if (!unset.isEmpty()) {
            context.log()
                    .event("These secret variables have no value, so the plan assumes that they have not changed: "
                            + String.join(", ", unset) + ".");
        }
    }

    /** What is wrong with the input is told before any error of the server's. */
    private static <T> T connect(Supplier<T> contact, Supplier<Problems> ofInput) {
        try {
            return contact.get();
        } catch (Deadline.Aborted e) {
            throw e;
        } catch (Failure e) {
            throw ofInput.get().failure().orElse(e);
        }
    }

    private PreparedPlan preparePlan(Map<ObjectKind, List<Document>> objects, PlanningContext planning) {
        List<Document> declared =
                objects.values().stream().flatMap(List::stream).toList();
        declared.stream()
                .filter(document -> document.kind().equals(ArgoCdCrds.PROJECT))
                .forEach(planning.deploys()::declareProject);
        List<PlannedChange> plannedChanges = decide(objects, planning);
        List<Change> changes =
                plannedChanges.stream().map(PlannedChange::change).toList();
        List<String> warnings = new FailurePrediction(declared, changes, planning).warnings();
        PreviewedChanges previewed = planning.deploys().preview(changes, planning);
        return new PreparedPlan(
                plan(plannedChanges, previewed.among(changes), planning)
                        .boundTo(previewed.contents())
                        .withWarnings(warnings),
                planning.problems().failure().or(() -> StrictMode.refusal(warnings, planning)),
                plannedChanges.stream()
                        .flatMap(plannedChange -> plannedChange.writes().stream())
                        .toList(),
                () -> AllOf.of(waits(planning, previewed)));
    }

    private ManifestLoader loader() {
        return new ManifestLoader(input, onlyKind);
    }

    /** What depends on others is deleted first, and planned first, so that they know it is going. */
    private List<PlannedChange> decide(Map<ObjectKind, List<Document>> objects, PlanningContext planning) {
        var plannedChanges = new ArrayList<PlannedChange>();
        for (ObjectKind kind : loader().kinds(planning.destroys())) {
            Optional.ofNullable(objects.get(kind))
                    .ifPresent(ofKind -> plannedChanges.addAll(kind.plan(ofKind, planning)));
        }
        if (settings.has(ApplyOptions.Switch.PRUNE)) {
            RenamedApplications.check(planning);
            plannedChanges.addAll(new OwnerPruning(planning).plan(loader().kinds(true), plannedChanges));
        }
        return plannedChanges;
    }

    private List<WaitCondition> waits(PlanningContext planning, PreviewedChanges previewed) {
        return Stream.concat(planning.deploys().waits(previewed), planning.waits().stream())
                .map(condition -> settings.has(DeployOption.WAIT_FOR_CHILDREN)
                        ? ChildrenWait.following(condition, planning.server())
                        : condition)
                .toList();
    }

    private Plan plan(List<PlannedChange> plannedChanges, List<Change> changes, PlanningContext planning) {
        List<Change> applications = plannedChanges.stream()
                .filter(plannedChange -> !plannedChange.goal().isEmpty())
                .map(PlannedChange::change)
                .filter(change ->
                        change.kind().equals(ArgoCdCrds.APPLICATION) && change.action() != Change.Action.DELETE)
                .toList();
        List<String> commits = applications.stream().anyMatch(change -> change.revision() == null)
                ? List.of()
                : applications.stream()
                        .map(change -> change.subject() + " " + change.revision())
                        .toList();
        return Plan.of(
                planning.server().url(),
                plannedChanges.stream()
                        .map(PlannedChange::goal)
                        .filter(goal -> !goal.isEmpty())
                        .toList(),
                commits,
                changes);
    }
}
