package io.jenkins.plugins.gitopsapply.argocd.kind.ownership;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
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
import java.util.function.Predicate;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Plans the deletion of what an owner applied earlier and no longer declares. */
@Restricted(NoExternalUse.class)
public final class OwnerPruning {
    private static final Subject UNDELETABLE = new Subject(ArgoCdCrds.PROJECT, "default", null);

    private final PlanningContext planning;
    private final String owner;

    public OwnerPruning(PlanningContext planning) {
        this.planning = planning;
        this.owner = requireNonNull(planning.settings().owner());
    }

    /** Whether this run prunes an ApplicationSet that keeps its Applications, which others may then take over. */
    public static boolean prunesAndDetaches(ParentObject parent, PlanningContext planning) {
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
        Set<Subject> known = Set.copyOf(planning.finalStates().keySet());
        Set<Subject> kept = new HashSet<>(known);
        kept.add(UNDELETABLE);
        decided.forEach(plannedChange -> kept.add(plannedChange.change().subject()));
        List<OwnedObject> left = new ArrayList<>(ownedObjects(kinds, subject -> !kept.contains(subject)));

        var plannedChanges = new ArrayList<PlannedChange>();
        for (List<OwnedObject> next = next(left); !next.isEmpty(); next = next(left)) {
            left.removeAll(Set.copyOf(next));
            next.get(0)
                    .kind()
                    .plan(next.stream().map(OwnedObject::document).toList(), planning.deleting())
                    .forEach(plannedChange -> plannedChanges.add(PlannedChange.consequence(
                            plannedChange.change().withNotes(List.of(noLongerDeclared() + ".")),
                            plannedChange.writes())));
        }
        checkLimit(known, plannedChanges);
        left.stream()
                .filter(each -> !planning.deletes(each.subject()))
                .map(this::skip)
                .forEach(plannedChanges::add);
        return plannedChanges;
    }

    /** Those of the first kind that has any which nothing else manages, or only something that is deleted too. */
    private List<OwnedObject> next(List<OwnedObject> left) {
        List<OwnedObject> free = left.stream()
                .filter(each -> each.parent().map(planning::deletes).orElse(true))
                .toList();
        return free.stream()
                .filter(each -> each.kind().equals(free.get(0).kind()))
                .toList();
    }

    private PlannedChange skip(OwnedObject object) {
        String note =
                noLongerDeclared() + ", but " + object.parent().orElseThrow() + " manages it now, so it is not pruned.";
        return PlannedChange.consequence(
                Change.of(object.subject(), Change.Action.NONE, Comparison.SAME).withNotes(List.of(note)), List.of());
    }

    private String noLongerDeclared() {
        return "The owner \"" + owner + "\" no longer declares it";
    }

    private void checkLimit(Set<Subject> known, List<PlannedChange> plannedChanges) {
        Set<Subject> deleted = new HashSet<>(planning.finalStates().keySet());
        deleted.removeAll(known);
        plannedChanges.forEach(
                plannedChange -> deleted.add(plannedChange.change().subject()));
        if (deleted.size() > planning.settings().maxDeletes()) {
            planning.problems()
                    .add("Pruning would delete " + deleted.size()
                            + " objects, child applications included, but " + argument("maxDeletes") + " is "
                            + planning.settings().maxDeletes()
                            + ". Check that the input is complete; then raise " + argument("maxDeletes") + ".");
        }
    }

    /** All of the owner's objects, declared or not. */
    public List<Subject> owned(List<ObjectKind> kinds) {
        return ownedObjects(kinds, subject -> true).stream()
                .map(OwnedObject::subject)
                .toList();
    }

    private List<OwnedObject> ownedObjects(List<ObjectKind> kinds, Predicate<Subject> wanted) {
        List<ObjectNode> applications = ApplicationFinder.allAsParents(planning.client());
        var parents = new ParentIndex(applications, planning);
        var ownedObjects = new ArrayList<OwnedObject>();
        for (ObjectKind kind : kinds) {
            if (!ObjectKinds.reachable(kind, planning.client())
                    || kind.type(planning.schema()).isEmpty()) {
                continue;
            }
            for (ObjectNode live :
                    kind.name().equals(ArgoCdCrds.APPLICATION) ? applications : kind.list(ObjectQuery.ALL, planning)) {
                Subject subject = kind.subject(Document.generated("pruning", live), planning.server());
                if (wanted.test(subject) && OwnershipRecord.ownerOf(live).equals(Optional.of(owner))) {
                    ObjectNode identity = Json.object().put("kind", kind.name());
                    identity.set(
                            "metadata",
                            live.withObjectProperty("metadata").deepCopy().retain("name", "namespace"));
                    identity.set("spec", live.path("spec").deepCopy());
                    ownedObjects.add(new OwnedObject(
                            kind,
                            subject,
                            Document.generated("pruning", identity),
                            parents.parentOf(live, kind.name())));
                }
            }
        }
        return ownedObjects;
    }

    private record OwnedObject(ObjectKind kind, Subject subject, Document document, Optional<Subject> parent) {}
}
