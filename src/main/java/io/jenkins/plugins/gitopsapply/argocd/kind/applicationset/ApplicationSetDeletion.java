package io.jenkins.plugins.gitopsapply.argocd.kind.applicationset;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.kind.DeclaredObject;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlannedChange;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.kind.WriteOrder;
import io.jenkins.plugins.gitopsapply.argocd.kind.application.CascadeEffects;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.GuardedDeletion;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationSetState;
import io.jenkins.plugins.gitopsapply.argocd.sync.wait.DeletionWait;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Deletes an ApplicationSet. Kubernetes then deletes its Applications, and each one's finalizer decides the rest. */
final class ApplicationSetDeletion {
    private ApplicationSetDeletion() {}

    static PlannedChange decide(DeclaredObject declared, JsonNode live) {
        declared.planning().finalStates().put(declared.subject(), MissingNode.getInstance());
        if (live.isMissingNode()) {
            return PlannedChange.absent(declared.subject());
        }
        PlanningContext planning = declared.planning();

        boolean orphans = CascadeEffects.keepsChildren(live);
        var listing = new GeneratedApplications(declared);
        for (JsonNode child : deletedChildren(live, planning)) {
            listing.delete(child);
            Boolean cascade = planning.settings().cascade();
            if (cascade != null && cascade != CascadeEffects.hasFinalizer(child)) {
                planning.problems()
                        .add(
                                declared.document(),
                                "/metadata/name",
                                argument("cascade")
                                        + " does not apply to the applications of an ApplicationSet, and they would "
                                        + (cascade ? "leave" : "delete")
                                        + " their resources. Remove " + argument("cascade")
                                        + ", or first apply the ApplicationSet with"
                                        + " syncPolicy.preserveResourcesOnDeletion: " + !cascade + ".");
            }
        }
        Change change = listing.addTo(declared.deletion(live))
                .withNotes(orphans ? List.of("Its applications stay, as its syncPolicy says.") : List.of());
        return PlannedChange.delete(
                change,
                List.of((orphans ? WriteOrder.DETACH_APPLICATIONS : WriteOrder.DELETE_APPLICATION_SETS)
                        .write(declared.subject(), () -> delete(declared, live, listing.cascade()))));
    }

    private static List<JsonNode> deletedChildren(JsonNode set, PlanningContext planning) {
        return CascadeEffects.keepsChildren(set) ? List.of() : new ApplicationSetState(set).children(planning.client());
    }

    private static void delete(DeclaredObject declared, JsonNode observed, CascadeEffects planned) {
        var set = new ApplicationSetState(observed);
        PlanningContext planning = declared.planning();
        Subject subject = declared.subject();
        ApiRoute route = ApplicationSetKind.route(subject);
        GuardedDeletion.delete(
                declared,
                observed,
                ApplicationSetKind.store(declared),
                route,
                fresh -> CascadeEffects.ofChildren(deletedChildren(fresh, planning), planning)
                        .recheck(planned, declared));
        if (CascadeEffects.keepsChildren(observed)) {
            awaitDetached(declared);
        }
        // Until an object has a deletion timestamp, a wait would take it for one that was created again.
        planning.context()
                .await(() -> Stream.concat(
                                Stream.of(planning.context().retry().call(() -> ApplicationSetKind.read(declared))),
                                set.children(planning.client()).stream())
                        .filter(object -> object.isObject() && !Metadata.terminating(object))
                        .findFirst()
                        .map(object -> "Kubernetes has not begun to delete " + subject + " and all its applications"));
        planning.waits().add(new DeletionWait(subject, route));
        for (JsonNode child : set.children(planning.client())) {
            ApplicationId id = ApplicationFinder.id(child, planning.server());
            planning.waits().add(new DeletionWait(id.subject(), id.route()));
        }
    }

    /** The controller removes the set's finalizer last, and no longer touches its applications then. */
    private static void awaitDetached(DeclaredObject declared) {
        RunContext context = declared.planning().context();
        context.await(() -> Optional.of(context.retry().call(() -> ApplicationSetKind.read(declared)))
                .filter(CascadeEffects::hasFinalizer)
                .map(set -> "Argo CD's ApplicationSet controller has not detached the applications of "
                        + declared.subject()));
    }
}
