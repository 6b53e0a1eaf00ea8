package io.jenkins.plugins.gitopsapply.argocd.kind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.Route;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationSetState;
import io.jenkins.plugins.gitopsapply.argocd.sync.Deletion;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.run.Context;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Deletes an ApplicationSet. Kubernetes then deletes its Applications, and each one's finalizer decides the rest. */
final class ApplicationSetDeletion {
    private ApplicationSetDeletion() {}

    static Decision decide(Declared declared, JsonNode live) {
        declared.planning().fates().put(declared.subject(), MissingNode.getInstance());
        if (live.isMissingNode()) {
            return Decision.absent(declared.subject());
        }
        Planning planning = declared.planning();

        boolean orphans = Cascade.keepsChildren(live);
        var listing = new ChildListing(declared);
        for (JsonNode child : deletedChildren(live, planning)) {
            listing.delete(child);
            Boolean cascade = planning.settings().cascade();
            if (cascade != null && cascade != Cascade.hasFinalizer(child)) {
                planning.problems()
                        .add(
                                declared.document(),
                                "/metadata/name",
                                "cascade does not reach a set's applications, and they would "
                                        + (cascade ? "leave" : "delete")
                                        + " their resources. Leave cascade out, or first apply the set with"
                                        + " syncPolicy.preserveResourcesOnDeletion: " + !cascade + ".");
            }
        }
        Change change = listing.addTo(declared.deletion(live))
                .withNotes(orphans ? List.of("Its applications stay, as its syncPolicy says.") : List.of());
        return Decision.delete(
                change,
                List.of((orphans ? Stage.DETACH_APPLICATIONS : Stage.DELETE_APPLICATION_SETS)
                        .write(declared.subject(), () -> delete(declared, live, listing.cascade()))));
    }

    private static List<JsonNode> deletedChildren(JsonNode set, Planning planning) {
        return Cascade.keepsChildren(set) ? List.of() : new ApplicationSetState(set).children(planning.client());
    }

    private static void delete(Declared declared, JsonNode observed, Cascade planned) {
        var set = new ApplicationSetState(observed);
        Planning planning = declared.planning();
        Subject subject = declared.subject();
        Route route = ApplicationSetKind.route(subject);
        GuardedDeletion.delete(
                declared,
                observed,
                ApplicationSetKind.store(declared),
                route,
                fresh -> Cascade.ofChildren(deletedChildren(fresh, planning), planning)
                        .recheck(planned, declared));
        if (Cascade.keepsChildren(observed)) {
            awaitDetached(declared);
        }
        // Until an object is marked as going, a watch would take it for one that was made again.
        planning.context()
                .await(() -> Stream.concat(
                                Stream.of(planning.context().retry().call(() -> ApplicationSetKind.read(declared))),
                                set.children(planning.client()).stream())
                        .filter(object -> object.isObject() && !Metadata.terminating(object))
                        .findFirst()
                        .map(object -> "Kubernetes has not begun to delete all of " + subject));
        planning.watches().add(new Deletion(subject, route));
        for (JsonNode child : set.children(planning.client())) {
            ApplicationId id = Applications.id(child, planning.server());
            planning.watches().add(new Deletion(id.subject(), id.route()));
        }
    }

    /** The controller removes the set's finalizer last, and no longer touches its applications then. */
    private static void awaitDetached(Declared declared) {
        Context context = declared.planning().context();
        context.await(() -> Optional.of(context.retry().call(() -> ApplicationSetKind.read(declared)))
                .filter(Cascade::hasFinalizer)
                .map(set -> "Argo CD's ApplicationSet controller has not detached the applications of "
                        + declared.subject()));
    }
}
