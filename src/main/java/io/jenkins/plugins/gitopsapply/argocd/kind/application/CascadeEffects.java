package io.jenkins.plugins.gitopsapply.argocd.kind.application;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.ShortList;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdAnnotations;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdCrds;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.kind.DeclaredObject;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.AdoptionCheck;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.OwnershipRecord;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.PreconditionCheck;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationSetState;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.ResourceId;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Collectors;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** What is deleted and what is kept when an Application or an ApplicationSet is deleted, at any depth below it. */
@Restricted(NoExternalUse.class)
public final class CascadeEffects {
    public static final String HOW_TO_DETACH =
            "To delete an ApplicationSet and keep its applications, first apply it with the finalizer "
                    + ArgoCdAnnotations.RESOURCES_FINALIZER
                    + " and syncPolicy: {applicationsSync: create-update, preserveResourcesOnDeletion: true}; then destroy or prune it.";

    private static final int MOST_NAMED = 50;

    private final PlanningContext planning;
    private final Set<Subject> visited = ConcurrentHashMap.newKeySet();
    private final Map<Subject, JsonNode> deleted = new ConcurrentSkipListMap<>(Comparator.comparing(Subject::toString));
    private final Set<Note> notes =
            new ConcurrentSkipListSet<>(Comparator.comparing(Note::rank).thenComparing(Note::text));

    private CascadeEffects(PlanningContext planning) {
        this.planning = planning;
    }

    /** @param withResources whether it is deleted with its resources */
    static CascadeEffects belowApplication(JsonNode application, boolean withResources, PlanningContext planning) {
        var cascade = new CascadeEffects(planning);
        cascade.visited.add(ApplicationFinder.subject(application, planning.server()));
        if (withResources) {
            cascade.deleteResources(application, "");
        } else {
            Json.items(application.at("/status/resources"))
                    .forEach(resource -> cascade.note(Rank.RESOURCE, "Leaves " + ApplicationState.name(resource)));
        }
        return cascade;
    }

    /** Of the Applications that a set deletes, or that Kubernetes deletes after it. */
    public static CascadeEffects ofChildren(List<JsonNode> children, PlanningContext planning) {
        var cascade = new CascadeEffects(planning);
        cascade.deleteChildren(children);
        return cascade;
    }

    /** Whether an object has the finalizer that deletes its resources. */
    public static boolean hasFinalizer(JsonNode live) {
        return Json.strings(live.at("/metadata/finalizers")).stream()
                .anyMatch(each -> each.startsWith(ArgoCdAnnotations.RESOURCES_FINALIZER));
    }

    /** With this policy and finalizer, its controller detaches a set's Applications before the set is deleted. */
    public static boolean keepsChildren(JsonNode set) {
        return !new ApplicationSetState(set).mayDelete() && hasFinalizer(set);
    }

    /** Refuses forbidden deletions, records the others in the plan, and adds the notes to the change that causes them. */
    public Change addTo(Change change, DeclaredObject cause) {
        refuseForbiddenDeletions(cause);
        deleted.keySet().forEach(subject -> planning.finalStates().put(subject, MissingNode.getInstance()));
        return change.withNotes(ShortList.asLines(
                notes, MOST_NAMED, note -> planning.context().secrets().mask(note.text())));
    }

    private void refuseForbiddenDeletions(DeclaredObject cause) {
        boolean destroys = planning.context().options().action().destroys();
        String remedy = cause.subject().kind().equals(ArgoCdCrds.APPLICATION_SET)
                ? HOW_TO_DETACH
                : "To keep what it manages, delete it with " + argument("cascade") + " set to false.";
        deleted.forEach((subject, live) -> {
            // In an apply, adopting is about what is declared.
            Optional<String> otherOwner = OwnershipRecord.ownerOf(live)
                    .filter(owner ->
                            !owner.equals(planning.settings().owner()) && !(destroys && AdoptionCheck.adopts(cause)))
                    .map(owner -> "belongs to the owner \"" + owner + "\"");
            boolean declared = planning.declared().contains(subject)
                    || planning.finalStates()
                            .getOrDefault(subject, MissingNode.getInstance())
                            .isObject();
            (declared && !destroys ? Optional.of("the input declares") : otherOwner)
                    .ifPresent(reason -> planning.problems()
                            .add(
                                    cause.document(),
                                    "/metadata/name",
                                    "this would delete " + subject + ", which " + reason + ". " + remedy));
        });
    }

    /** Fails unless all that would be deleted now is in the plan, and is as the plan saw it. */
    public void recheck(CascadeEffects planned, DeclaredObject cause) {
        deleted.forEach((subject, live) -> {
            JsonNode seen = planned.deleted.getOrDefault(subject, live);
            Optional<String> owner = OwnershipRecord.ownerOf(live)
                    .filter(name -> !Optional.of(name).equals(OwnershipRecord.ownerOf(seen)));
            if (owner.isPresent()) {
                throw PreconditionCheck.changedSincePlan(
                        cause.subject(),
                        subject + " would be deleted with it, and now belongs to the owner \"" + owner.get() + "\"");
            }
            boolean moreResources = planning.settings().cascade() == null && hasFinalizer(live) && !hasFinalizer(seen);
            if (!planning.deletes(subject) || moreResources) {
                throw PreconditionCheck.changedSincePlan(
                        cause.subject(),
                        subject + (moreResources ? " and its resources" : "") + " would now be deleted with it");
            }
        });
    }

    boolean keepsAny() {
        return notes.stream().anyMatch(note -> note.rank() == Rank.KEPT);
    }

    private void deleteChildren(List<JsonNode> children) {
        Parallel.forEach(children, child -> delete(ApplicationFinder.subject(child, planning.server()), child));
    }

    private void delete(Subject subject, JsonNode live) {
        if (!visited.add(subject)) {
            return;
        }
        deleted.put(subject, live);
        boolean application = subject.kind().equals(ArgoCdCrds.APPLICATION);
        boolean set = subject.kind().equals(ArgoCdCrds.APPLICATION_SET);
        if (application && hasFinalizer(live)) {
            note(Rank.OBJECT, "Deletes " + subject + " and its resources.");
            deleteResources(live, " of " + subject);
        } else if (application) {
            note(Rank.OBJECT, "Deletes " + subject + ", and leaves its resources running.");
        } else if (set && !keepsChildren(live)) {
            note(Rank.OBJECT, "Deletes " + subject + " and its applications.");
            deleteChildren(new ApplicationSetState(live).children(planning.client()));
        } else {
            note(Rank.OBJECT, "Deletes " + subject + (set ? ", and leaves its applications." : "."));
        }
    }

    /** @param suffix names the application; empty for the one at the top, whose every resource is listed */
    private void deleteResources(JsonNode application, String suffix) {
        var resources = new LiveResources(application, planning);
        var policy = new DeletePolicy(application, planning.server());
        Set<String> namespaces = resources.entries().stream()
                .map(ResourceId::of)
                .filter(id -> id.kind().equals("Namespace")
                        && policy.reasonToKeep(id, resources.object(id)).isEmpty())
                .map(ResourceId::name)
                .collect(Collectors.toSet());
        for (JsonNode entry : resources.entries()) {
            ResourceId id = ResourceId.of(entry);
            String name = ApplicationState.name(entry) + suffix;
            Optional<String> keptBecause = policy.reasonToKeep(id, resources.object(id));
            if (keptBecause.isPresent() && !namespaces.contains(id.namespace())) {
                note(Rank.KEPT, "Leaves " + name + ": " + keptBecause.get() + ".");
                continue;
            }
            if (keptBecause.isPresent()) {
                note(Rank.WARNING, "Deletes " + name + " with its Namespace, although " + keptBecause.get() + ".");
            } else if (entry.path("requiresDeletionConfirmation").asBoolean()) {
                note(
                        Rank.WARNING,
                        "Deletes " + name + " only once someone confirms that in Argo CD: it has Delete=confirm.");
            } else if (suffix.isEmpty() && resources.child(id).isEmpty()) {
                note(Rank.RESOURCE, "Deletes " + name);
            }
            resources.child(id).ifPresent(child -> delete(child, resources.object(id)));
        }
        if (!resources.complete()) {
            note(
                    Rank.WARNING,
                    "Resources that have Delete=false or \"helm.sh/resource-policy: keep\" are not deleted, but "
                            + (planning.client().core() ? "core mode cannot" : "Argo CD did not")
                            + " tell which those are.");
        }
    }

    private void note(Rank rank, String text) {
        notes.add(new Note(rank, text));
    }

    /** The order of the notes, so that a long list does not hide those that matter most. */
    private enum Rank {
        WARNING,
        OBJECT,
        KEPT,
        RESOURCE
    }

    private record Note(Rank rank, String text) {}
}
