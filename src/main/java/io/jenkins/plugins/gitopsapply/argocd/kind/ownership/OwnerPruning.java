package io.jenkins.plugins.gitopsapply.argocd.kind.ownership;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.kind.ObjectKind;
import io.jenkins.plugins.gitopsapply.argocd.kind.ObjectKinds;
import io.jenkins.plugins.gitopsapply.argocd.kind.ObjectQuery;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlannedChange;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.kind.application.CascadeEffects;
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
public final class OwnerPruning {
    private static final Subject UNDELETABLE = new Subject(ArgoCdCrds.PROJECT, "default", null);

    private final PlanningContext planning;
    private final String owner;

    public OwnerPruning(PlanningContext planning) {
        this.planning = planning;
        this.owner = requireNonNull(planning.settings().owner());
    }

    /** Whether this run prunes a set in such a way that its Applications stay, for others to take. */
    public static boolean dissolves(ParentObject parent, PlanningContext planning) {
        return parent.isSet()
                && isUndeclared(parent.subject(), parent.object(), planning)
                && CascadeEffects.keepsChildren(parent.object())
                && ParentObject.tracking(parent.object(), planning.server())
                        .findAny()
                        .isEmpty();
    }

    /** Whether this run prunes, and an object is its owner's but not in its input. */
    public static boolean isUndeclared(Subject subject, JsonNode live, PlanningContext planning) {
        return planning.settings().has(ApplyOptions.Switch.PRUNE)
                && OwnershipRecord.ownerOf(live)
                        .equals(Optional.ofNullable(planning.settings().owner()))
                && !planning.declared().contains(subject);
    }

    /** @param kinds with those that depend on others first */
    public List<PlannedChange> plan(List<ObjectKind> kinds, List<PlannedChange> decided) {
        Set<Subject> known = Set.copyOf(planning.fates().keySet());
        Set<Subject> spared = new HashSet<>(known);
        spared.add(UNDELETABLE);
        decided.forEach(decision -> spared.add(decision.change().subject()));
        List<Stale> left = new ArrayList<>(stale(kinds));
        left.removeIf(each -> spared.contains(each.subject()));

        var decisions = new ArrayList<PlannedChange>();
        for (List<Stale> next = next(left); !next.isEmpty(); next = next(left)) {
            left.removeAll(next);
            next.get(0)
                    .kind()
                    .plan(next.stream().map(Stale::document).toList(), planning.deleting())
                    .forEach(decision -> decisions.add(PlannedChange.consequence(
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

    private PlannedChange skip(Stale stale) {
        String note =
                noLongerDeclared() + ", but " + stale.parent().orElseThrow() + " manages it now, so it is not pruned.";
        return PlannedChange.consequence(
                Change.of(stale.subject(), Change.Action.NONE, Comparison.SAME).withNotes(List.of(note)), List.of());
    }

    private String noLongerDeclared() {
        return "The owner \"" + owner + "\" no longer declares it";
    }

    private void checkLimit(Set<Subject> known, List<PlannedChange> decisions) {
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
    public List<Subject> owned(List<ObjectKind> kinds) {
        return stale(kinds).stream().map(Stale::subject).toList();
    }

    private List<Stale> stale(List<ObjectKind> kinds) {
        List<ObjectNode> applications = ApplicationFinder.list(ObjectQuery.ALL, planning);
        var stale = new ArrayList<Stale>();
        for (ObjectKind kind : kinds) {
            if (!ObjectKinds.reachable(kind, planning.client())
                    || kind.type(planning.schema()).isEmpty()) {
                continue;
            }
            for (ObjectNode live :
                    kind.name().equals(ArgoCdCrds.APPLICATION) ? applications : kind.list(ObjectQuery.ALL, planning)) {
                if (OwnershipRecord.ownerOf(live).equals(Optional.of(owner))) {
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
        ServerInfo server = planning.server();
        Optional<Subject> tracking = ParentObject.trackingId(live, server);
        return ParentObject.set(live, server)
                .or(() -> applications.stream()
                        .map(application ->
                                new ParentObject(ApplicationFinder.subject(application, server), application))
                        .filter(parent ->
                                tracking.equals(Optional.of(parent.subject())) || parent.has(live, kind, server))
                        .map(ParentObject::subject)
                        .findFirst())
                .or(() -> tracking.filter(unseen -> !planning.client().may("get", "applications", "*/*")));
    }

    private record Stale(ObjectKind kind, Subject subject, Document document, Optional<Subject> parent) {}
}
