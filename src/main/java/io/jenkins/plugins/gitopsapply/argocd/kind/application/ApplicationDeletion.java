package io.jenkins.plugins.gitopsapply.argocd.kind.application;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdAnnotations;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.kind.DeclaredObject;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlannedChange;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.kind.WriteOrder;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.GuardedDeletion;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.PreconditionCheck;
import io.jenkins.plugins.gitopsapply.argocd.sync.wait.DeletionWait;
import io.jenkins.plugins.gitopsapply.argocd.write.ApplicationStore;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.FieldChange;
import java.util.List;

/** Deletes an Application as kubectl would. Argo CD's API would by default delete its workloads too, finalizer or not. */
final class ApplicationDeletion {

    private ApplicationDeletion() {}

    static PlannedChange decide(DeclaredObject declared, JsonNode live, RenamedApplications renamed) {
        PlanningContext planning = declared.planning();
        planning.finalStates().put(declared.subject(), MissingNode.getInstance());
        if (live.isMissingNode()) {
            return PlannedChange.absent(declared.subject());
        }
        List<String> finalizers = Json.strings(live.at("/metadata/finalizers"));
        boolean cascade = cascades(live, planning);
        CascadeEffects below = CascadeEffects.belowApplication(live, cascade, planning);
        ApplicationId id = ApplicationFinder.id(live, planning.server());
        ApiRoute request = id.route()
                .with("cascade", cascade)
                .with(
                        "propagationPolicy",
                        cascade && finalizers.contains(ArgoCdAnnotations.RESOURCES_FINALIZER + "/background")
                                ? "background"
                                : "");
        Change change = declared.deletion(live)
                .withField(new FieldChange("/cascade", NullNode.getInstance(), BooleanNode.valueOf(cascade)))
                .withUrl(id.page(planning.server().pages()))
                .withNotes(renamed.notes(declared.subject(), live, cascade));
        if (!RenamedApplications.keepsResources(declared.subject(), planning)) {
            change = change.withNotes(List.of(describe(cascade, below)));
        }
        return PlannedChange.delete(
                below.addTo(change, declared),
                List.of(WriteOrder.DELETE_APPLICATIONS.write(
                        id.subject(), () -> delete(declared, live, below, request))));
    }

    private static String describe(boolean cascade, CascadeEffects below) {
        if (!cascade) {
            return "Its resources are left running. To delete them too, set " + argument("cascade") + " to true.";
        }
        return below.keepsAny()
                ? "Its resources are deleted with it, except those that Argo CD keeps."
                : "Its resources are deleted with it.";
    }

    private static boolean cascades(JsonNode live, PlanningContext planning) {
        return !RenamedApplications.keepsResources(ApplicationFinder.subject(live, planning.server()), planning)
                && requireNonNullElse(planning.settings().cascade(), CascadeEffects.hasFinalizer(live));
    }

    private static void delete(DeclaredObject declared, JsonNode observed, CascadeEffects planned, ApiRoute request) {
        PlanningContext planning = declared.planning();
        ApplicationId id = ApplicationFinder.id(observed, planning.server());
        boolean cascade = cascades(observed, planning);
        GuardedDeletion.delete(declared, observed, new ApplicationStore(id, planning.client()), request, fresh -> {
            if (cascades(fresh, planning) != cascade && !Metadata.terminating(fresh)) {
                throw PreconditionCheck.changedSincePlan(
                        declared.subject(),
                        "someone has " + (cascade ? "removed" : "added") + " its resources finalizer");
            }
            CascadeEffects.belowApplication(fresh, cascade, planning).recheck(planned, declared);
        });
        // A read in its old project does not find an application that has moved to another.
        ApplicationFinder.named(id.subject().qualifiedName(), planning.server(), planning.client())
                .filter(live -> !ApplicationFinder.id(live, planning.server()).equals(id))
                .forEach(new PreconditionCheck(declared, observed)::beforeDeletion);
        planning.waits().add(new DeletionWait(id.subject(), id.route()));
    }
}
