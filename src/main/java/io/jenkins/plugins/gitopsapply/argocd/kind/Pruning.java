package io.jenkins.plugins.gitopsapply.argocd.kind;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.argocd.client.Crds;
import io.jenkins.plugins.gitopsapply.argocd.client.Server;
import io.jenkins.plugins.gitopsapply.manifest.Document;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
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

    /** Whether this run prunes a set in such a way that its Applications stay, for others to take. */
    static boolean dissolves(Parent parent, Planning planning) {
        return parent.isSet()
                && isUndeclared(parent.subject(), parent.object(), planning)
                && Cascade.keepsChildren(parent.object())
                && Parent.tracking(parent.object(), planning.server()).findAny().isEmpty();
    }

    /** Whether this run prunes, and an object is its owner's but not in its input. */
    static boolean isUndeclared(Subject subject, JsonNode live, Planning planning) {
        return planning.settings().has(Settings.Switch.PRUNE)
                && Ownership.ownerOf(live)
                        .equals(Optional.ofNullable(planning.settings().owner()))
                && !planning.declared().contains(subject);
    }

    /** @param kinds with those that depend on others first */
    public List<Decision> plan(List<Kind> kinds, List<Decision> decided) {
        Set<Subject> known = Set.copyOf(planning.fates().keySet());
        Set<Subject> spared = new HashSet<>(known);
        spared.add(UNDELETABLE);
        decided.forEach(decision -> spared.add(decision.change().subject()));
        List<Stale> left = new ArrayList<>(stale(kinds));
        left.removeIf(each -> spared.contains(each.subject()));

        var decisions = new ArrayList<Decision>();
        for (List<Stale> next = next(left); !next.isEmpty(); next = next(left)) {
            left.removeAll(next);
            next.get(0)
                    .kind()
                    .plan(next.stream().map(Stale::document).toList(), planning.deleting())
                    .forEach(decision -> decisions.add(Decision.consequence(
                            decision.change().withNotes(List.of(noLongerDeclared() + ".")), decision.writes())));
        }
        checkLimit(known, decisions);
        left.stream()
                .filter(each -> !planning.deletes(each.subject()))
                .map(this::skip)
                .forEach(decisions::add);
        return decisions;
    }

    /** Those of the first kind that has any which nothing else manages, or only something that goes too. */
    private List<Stale> next(List<Stale> left) {
        List<Stale> free = left.stream()
                .filter(each -> each.parent().map(planning::deletes).orElse(true))
                .toList();
        return free.stream()
                .filter(each -> each.kind().equals(free.get(0).kind()))
                .toList();
    }

    private Decision skip(Stale stale) {
        String note =
                noLongerDeclared() + ", but " + stale.parent().orElseThrow() + " manages it now, so it is not pruned.";
        return Decision.consequence(
                Change.of(stale.subject(), Change.Action.NONE, Comparison.SAME).withNotes(List.of(note)), List.of());
    }

    private String noLongerDeclared() {
        return "The owner \"" + owner + "\" no longer declares it";
    }

    private void checkLimit(Set<Subject> known, List<Decision> decisions) {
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
    }

    /** All that the owner holds, declared or not. */
    public List<Subject> owned(List<Kind> kinds) {
        return stale(kinds).stream().map(Stale::subject).toList();
    }

    private List<Stale> stale(List<Kind> kinds) {
        List<ObjectNode> applications = Applications.list(Query.ALL, planning);
        var stale = new ArrayList<Stale>();
        for (Kind kind : kinds) {
            if (!Kinds.reachable(kind, planning.client())
                    || kind.type(planning.schema()).isEmpty()) {
                continue;
            }
            for (ObjectNode live :
                    kind.name().equals(Crds.APPLICATION) ? applications : kind.list(Query.ALL, planning)) {
                if (Ownership.ownerOf(live).equals(Optional.of(owner))) {
                    ObjectNode identity = live.deepCopy().put("kind", kind.name());
                    identity.withObjectProperty("metadata").retain("name", "namespace");
                    Document document = Document.generated("pruning", identity);
                    stale.add(new Stale(
                            kind,
                            kind.subject(document, planning.server()),
                            document,
                            parent(live, kind.name(), applications)));
                }
            }
        }
        return stale;
    }

    /** An object that a set or a parent application has taken over still bears our record. In doubt, it is theirs. */
    private Optional<Subject> parent(JsonNode live, String kind, List<ObjectNode> applications) {
        Server server = planning.server();
        Optional<Subject> tracking = Parent.trackingId(live, server);
        return Parent.set(live, server)
                .or(() -> applications.stream()
                        .map(application -> new Parent(Applications.subject(application, server), application))
                        .filter(parent ->
                                tracking.equals(Optional.of(parent.subject())) || parent.has(live, kind, server))
                        .map(Parent::subject)
                        .findFirst())
                .or(() -> tracking.filter(unseen -> !planning.client().may("get", "applications", "*/*")));
    }

    private record Stale(Kind kind, Subject subject, Document document, Optional<Subject> parent) {}
}
