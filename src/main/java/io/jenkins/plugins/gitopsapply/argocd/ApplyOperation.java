package io.jenkins.plugins.gitopsapply.argocd;

import static java.util.stream.Collectors.joining;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.Client;
import io.jenkins.plugins.gitopsapply.argocd.client.Connection;
import io.jenkins.plugins.gitopsapply.argocd.client.Crds;
import io.jenkins.plugins.gitopsapply.argocd.kind.Decision;
import io.jenkins.plugins.gitopsapply.argocd.kind.Kind;
import io.jenkins.plugins.gitopsapply.argocd.kind.Kinds;
import io.jenkins.plugins.gitopsapply.argocd.kind.Planning;
import io.jenkins.plugins.gitopsapply.argocd.kind.Pruning;
import io.jenkins.plugins.gitopsapply.argocd.kind.Settings;
import io.jenkins.plugins.gitopsapply.argocd.schema.IgnoreRule;
import io.jenkins.plugins.gitopsapply.argocd.sync.Children;
import io.jenkins.plugins.gitopsapply.argocd.sync.Watch;
import io.jenkins.plugins.gitopsapply.argocd.sync.Watches;
import io.jenkins.plugins.gitopsapply.argocd.sync.WatchingOperation;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.Input;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.manifest.Spelling;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Task;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Plan;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.run.Context;
import io.jenkins.plugins.gitopsapply.run.Proposal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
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
    public Set<String> claims() {
        return read(new Problems()).values().stream()
                .flatMap(List::stream)
                .map(document -> connection.claim(document.kind(), document.name()))
                .collect(Collectors.toSet());
    }

    @Override
    public Proposal plan(Context context) {
        var problems = new Problems();
        try (var reading = new Task<>(context.deadline(), "the input was still being read", () -> read(problems))) {
            Planning planning = connect(context, problems, reading);
            Map<Kind, List<Document>> objects = check(reading.result(), planning);
            problems.throwIfAny();
            return propose(objects, planning);
        }
    }

    /** What is wrong with the input is told before any fault of the server's. */
    private Planning connect(Context context, Problems problems, Task<?> reading) {
        try {
            return Planning.start(new Client(connection, context), settings, problems);
        } catch (Deadline.Aborted e) {
            throw e;
        } catch (Failure e) {
            reading.result();
            throw problems.failure().orElse(e);
        }
    }

    private Proposal propose(Map<Kind, List<Document>> objects, Planning planning) {
        List<Decision> decisions = decide(objects, planning);
        return new Proposal(
                plan(decisions, planning),
                planning.problems().failure(),
                decisions.stream()
                        .flatMap(decision -> decision.writes().stream())
                        .toList(),
                () -> Watches.pending(watches(planning)));
    }

    /** The documents of each kind that there are any of, in the kinds' order. */
    private Map<Kind, List<Document>> read(Problems problems) {
        var documents = new LinkedHashMap<Kind, List<Document>>();
        kinds(false).forEach(kind -> documents.put(kind, new ArrayList<>()));
        for (Document document : input.read(problems)) {
            if (onlyKind != null && document.kind().isEmpty()) {
                document.tree().put("kind", onlyKind);
            }
            documents.entrySet().stream()
                    .filter(kind -> kind.getKey().describes(document))
                    .findFirst()
                    .ifPresentOrElse(
                            kind -> kind.getValue().add(document),
                            () -> problems.add(document, "/kind", unknownKind(document)));
        }
        documents.values().removeIf(List::isEmpty);
        return documents;
    }

    private List<Kind> kinds(boolean dependentsFirst) {
        var kinds = new ArrayList<>(Kinds.all());
        kinds.removeIf(kind -> onlyKind != null && !kind.name().equals(onlyKind));
        if (dependentsFirst) {
            Collections.reverse(kinds);
        }
        return kinds;
    }

    private String unknownKind(Document document) {
        List<String> forms = kinds(false).stream().map(Kind::form).toList();
        String alike = forms.stream()
                .filter(form -> form.startsWith(document.kind() + " "))
                .collect(joining(", or a "));
        if (!alike.isEmpty()) {
            return "Argo CD's API has no place for it. Make it a " + alike + ".";
        }
        return (document.kind().isEmpty() ? "it has no kind. " : "this kind cannot be applied here. ")
                + Spelling.suggest(
                        document.kind(),
                        forms.stream()
                                .map(form -> form.replaceFirst(" .*", ""))
                                .distinct()
                                .toList());
    }

    /** Gives the objects that the manifests declare. */
    private static Map<Kind, List<Document>> check(Map<Kind, List<Document>> manifests, Planning planning) {
        manifests.forEach((kind, ofKind) -> {
            if (!Kinds.reachable(kind, planning.client())) {
                throw new Failure(
                        ofKind.get(0).location("/kind") + ": a " + kind.name()
                                + " needs Argo CD's API server, which core mode does without.",
                        "Connect to the API server, with a port-forward if it is not exposed.");
            }
        });
        var documents = new LinkedHashMap<Kind, List<Document>>();
        manifests.forEach((kind, ofKind) -> documents.put(
                kind,
                ofKind.stream()
                        .flatMap(manifest -> kind.check(manifest, planning).stream())
                        .toList()));
        var first = new HashMap<Subject, Document>();
        documents.forEach((kind, ofKind) -> ofKind.forEach(document -> {
            if (planning.merges() && !kind.name().equals(Crds.APPLICATION)) {
                planning.problems()
                        .add(
                                document,
                                "/kind",
                                "only an Application can be merged into. Apply it whole, in a step of its own.");
            }

            Document earlier = first.putIfAbsent(kind.subject(document, planning.server()), document);
            if (earlier != null && !document.name().isBlank()) {
                planning.problems()
                        .add(
                                document,
                                "/metadata/name",
                                "it is declared twice, first at " + earlier.location("/metadata/name")
                                        + ". Remove or rename one.");
            }
        }));
        planning.declared().addAll(first.keySet());
        for (IgnoreRule rule : planning.ignore()) {
            List<Optional<String>> faults = documents.keySet().stream()
                    .flatMap(kind -> kind.type(planning.schema()).stream())
                    .map(rule::fault)
                    .toList();
            if (faults.stream().allMatch(Optional::isPresent)) {
                faults.stream()
                        .flatMap(Optional::stream)
                        .reduce((earlier, later) -> later)
                        .ifPresent(planning.problems()::add);
            }
        }
        return documents;
    }

    /** What depends on others is deleted first, and planned first, so that they know it is going. */
    private List<Decision> decide(Map<Kind, List<Document>> objects, Planning planning) {
        var decisions = new ArrayList<Decision>();
        for (Kind kind : kinds(planning.destroys())) {
            Optional.ofNullable(objects.get(kind)).ifPresent(ofKind -> decisions.addAll(kind.plan(ofKind, planning)));
        }
        if (settings.has(Settings.Switch.PRUNE)) {
            decisions.addAll(new Pruning(planning).plan(kinds(true), decisions));
        }
        return decisions;
    }

    private List<Watch> watches(Planning planning) {
        return planning.watches().stream()
                .map(watch -> settings.has(Settings.Switch.WAIT_FOR_CHILDREN)
                        ? Children.after(watch, planning.server())
                        : watch)
                .toList();
    }

    private Plan plan(List<Decision> decisions, Planning planning) {
        List<Change> changes = decisions.stream().map(Decision::change).toList();
        List<Change> applications = changes.stream()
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
