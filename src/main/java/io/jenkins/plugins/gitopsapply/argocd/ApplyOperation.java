package io.jenkins.plugins.gitopsapply.argocd;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.Client;
import io.jenkins.plugins.gitopsapply.argocd.client.Connection;
import io.jenkins.plugins.gitopsapply.argocd.client.Server;
import io.jenkins.plugins.gitopsapply.argocd.kind.Decision;
import io.jenkins.plugins.gitopsapply.argocd.kind.Kind;
import io.jenkins.plugins.gitopsapply.argocd.kind.Kinds;
import io.jenkins.plugins.gitopsapply.argocd.kind.Planning;
import io.jenkins.plugins.gitopsapply.argocd.kind.Settings;
import io.jenkins.plugins.gitopsapply.argocd.schema.IgnoreRule;
import io.jenkins.plugins.gitopsapply.argocd.schema.Schema;
import io.jenkins.plugins.gitopsapply.argocd.sync.Watches;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.manifest.Input;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.manifest.Spelling;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Plan;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.run.Context;
import io.jenkins.plugins.gitopsapply.run.Look;
import io.jenkins.plugins.gitopsapply.run.Operation;
import io.jenkins.plugins.gitopsapply.run.Proposal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans, applies or destroys the objects that manifests declare.
 *
 * @param onlyKind the one kind that the input may hold, and need not name; null for any
 */
public record ApplyOperation(
        Connection connection, Input input, @Nullable String onlyKind, Settings settings) implements Operation {
    @Override
    public List<String> secrets() {
        return Stream.concat(connection.secrets().stream(), input.variables().secret().values().stream())
                .toList();
    }

    @Override
    public Set<String> claims() {
        return read(new Problems()).values().stream()
                .flatMap(List::stream)
                .map(document ->
                        connection.endpoint().url() + " " + new Subject(document.kind(), document.name(), null))
                .collect(Collectors.toSet());
    }

    @Override
    public Proposal plan(Context context) {
        var problems = new Problems();
        Map<Kind, List<Document>> documents = read(problems);
        Planning planning = connect(context, problems);
        check(documents, planning);
        problems.throwIfAny();
        List<Decision> decisions = documents.entrySet().stream()
                .flatMap(kind -> kind.getKey().plan(kind.getValue(), planning).stream())
                .toList();
        return new Proposal(
                plan(decisions, planning),
                problems.failure(),
                decisions.stream()
                        .flatMap(decision -> decision.writes().stream())
                        .toList(),
                () -> Watches.pending(planning.watches()));
    }

    @Override
    public Look look(JsonNode pending, Context context) {
        return Watches.look(pending, new Client(connection, context));
    }

    @Override
    public List<String> abandon(JsonNode pending, Context context) {
        return Watches.abandon(pending, new Client(connection, context));
    }

    /** The documents of each kind that there are any of, in the kinds' order. */
    private Map<Kind, List<Document>> read(Problems problems) {
        var documents = new LinkedHashMap<Kind, List<Document>>();
        Kinds.all().stream()
                .filter(kind -> onlyKind == null || kind.name().equals(onlyKind))
                .forEach(kind -> documents.put(kind, new ArrayList<>()));
        List<String> names = documents.keySet().stream().map(Kind::name).toList();
        for (Document document : input.read(problems)) {
            if (onlyKind != null && document.kind().isEmpty()) {
                document.tree().put("kind", onlyKind);
            }
            documents.entrySet().stream()
                    .filter(kind -> kind.getKey().describes(document))
                    .findFirst()
                    .ifPresentOrElse(
                            kind -> kind.getValue().add(document),
                            () -> problems.add(
                                    document,
                                    "/kind",
                                    (document.kind().isEmpty()
                                                    ? "it has no kind. "
                                                    : "this kind cannot be applied here. ")
                                            + Spelling.suggest(document.kind(), names)));
        }
        documents.values().removeIf(List::isEmpty);
        return documents;
    }

    private Planning connect(Context context, Problems problems) {
        var ignore = new ArrayList<IgnoreRule>();
        settings.ignore().forEach(path -> problems.collect(() -> ignore.add(new IgnoreRule(path))));
        try {
            var client = new Client(connection, context);
            Server server = client.greet();
            context.log()
                    .event("Connected to " + server.product() + " at " + server.url() + " as " + server.user() + ".");
            return new Planning(
                    client,
                    server,
                    Schema.of(client, server),
                    settings,
                    ignore,
                    problems,
                    new HashSet<>(),
                    new ConcurrentLinkedQueue<>());
        } catch (Deadline.Aborted e) {
            throw e;
        } catch (Failure e) {
            throw problems.failure().orElse(e);
        }
    }

    private static void check(Map<Kind, List<Document>> documents, Planning planning) {
        var first = new HashMap<Subject, Document>();
        documents.forEach((kind, ofKind) -> ofKind.forEach(document -> {
            if (planning.merges() && !kind.name().equals(Kinds.APPLICATION)) {
                planning.problems()
                        .add(
                                document,
                                "/kind",
                                "only an Application can be merged into. Apply it whole, in a step of its own.");
            }
            kind.check(document, planning);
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
                    .map(kind -> rule.fault(kind.type(planning.schema())))
                    .toList();
            if (faults.stream().allMatch(Optional::isPresent)) {
                faults.stream()
                        .flatMap(Optional::stream)
                        .reduce((earlier, later) -> later)
                        .ifPresent(planning.problems()::add);
            }
        }
    }

    private Plan plan(List<Decision> decisions, Planning planning) {
        List<Change> changes =
                new ArrayList<>(decisions.stream().map(Decision::change).toList());
        if (planning.destroys()) {
            Collections.reverse(changes);
        }
        List<Change> applications = changes.stream()
                .filter(change -> change.kind().equals(Kinds.APPLICATION))
                .toList();
        List<String> commits = applications.stream().anyMatch(change -> change.revision() == null)
                ? List.of()
                : applications.stream()
                        .map(change -> change.subject() + " " + change.revision())
                        .toList();
        return Plan.of(
                planning.server().url(), decisions.stream().map(Decision::goal).toList(), commits, changes);
    }
}
