package io.jenkins.plugins.gitopsapply.argocd.kind;

import static java.util.Objects.requireNonNull;

import io.jenkins.plugins.gitopsapply.argocd.client.Crds;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationSetState;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Plans the deletion of what an owner applied earlier and no longer declares. */
public final class Pruning {
    private static final Subject UNDELETABLE = new Subject(Crds.PROJECT, "default", null);

    private final Planning planning;
    private final String owner;

    public Pruning(Planning planning) {
        this.planning = planning;
        this.owner = requireNonNull(planning.settings().owner());
    }

    /** @param kinds with those that depend on others first */
    public List<Decision> plan(List<Kind> kinds, List<Decision> decided) {
        Set<Subject> spared = new HashSet<>(Set.of(UNDELETABLE));
        decided.forEach(decision -> spared.add(decision.change().subject()));
        Set<Subject> known = Set.copyOf(planning.fates().keySet());
        spared.addAll(known);
        var decisions = new ArrayList<Decision>();
        for (Kind kind : kinds) {
            List<Document> stale = Kinds.reachable(kind, planning.client())
                            && kind.type(planning.schema()).isPresent()
                    ? stale(kind, spared)
                    : List.of();
            if (!stale.isEmpty()) {
                kind.plan(stale, planning.deleting()).stream()
                        .map(decision -> Decision.consequence(
                                decision.change()
                                        .withNotes(List.of("The owner \"" + owner + "\" no longer declares it.")),
                                decision.writes()))
                        .forEach(decisions::add);
            }
        }
        Set<Subject> going = new HashSet<>(planning.fates().keySet());
        going.removeAll(known);
        decisions.forEach(decision -> going.add(decision.change().subject()));
        if (going.size() > planning.settings().maxDeletes()) {
            planning.problems()
                    .add("Pruning would delete " + going.size()
                            + " objects, child applications included, but the limit is "
                            + planning.settings().maxDeletes()
                            + ". Check that the input is complete; then raise maxDeletes (--max-deletes).");
        }
        return decisions;
    }

    private List<Document> stale(Kind kind, Set<Subject> spared) {
        return kind.list(Query.ALL, planning).stream()
                .filter(live -> Ownership.recordedOn(live)
                        .filter(record -> owner.equals(record.owner()))
                        .isPresent())
                // One that a set has taken over still bears our record.
                .filter(live -> ApplicationSetState.parentOf(live).isEmpty())
                .map(live -> {
                    live.withObjectProperty("metadata").retain("name", "namespace");
                    return Document.generated("pruning", live.put("kind", kind.name()));
                })
                .filter(document -> !spared.contains(kind.subject(document, planning.server())))
                .toList();
    }
}
