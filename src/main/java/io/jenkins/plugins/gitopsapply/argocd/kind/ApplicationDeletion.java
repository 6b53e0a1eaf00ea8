package io.jenkins.plugins.gitopsapply.argocd.kind;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.Marks;
import io.jenkins.plugins.gitopsapply.argocd.client.Route;
import io.jenkins.plugins.gitopsapply.argocd.sync.Deletion;
import io.jenkins.plugins.gitopsapply.argocd.write.ApplicationStore;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Field;
import java.util.List;

/** Deletes an Application as kubectl would. Argo CD's API would by default delete its workloads too, finalizer or not. */
final class ApplicationDeletion {

    private ApplicationDeletion() {}

    static Decision decide(Declared declared, JsonNode live) {
        Planning planning = declared.planning();
        planning.fates().put(declared.subject(), MissingNode.getInstance());
        if (live.isMissingNode()) {
            return Decision.absent(declared.subject());
        }
        List<String> finalizers = Json.strings(live.at("/metadata/finalizers"));
        boolean cascade = cascades(live, planning);
        Cascade below = Cascade.belowApplication(live, cascade, planning);
        ApplicationId id = Applications.id(live, planning.server());
        Route request = id.route()
                .with("cascade", cascade)
                .with(
                        "propagationPolicy",
                        cascade && finalizers.contains(Marks.RESOURCES_FINALIZER + "/background") ? "background" : "");
        Change change = declared.deletion(live)
                .withField(new Field("/cascade", NullNode.getInstance(), BooleanNode.valueOf(cascade)))
                .withUrl(id.page(planning.server().pages()))
                .withNotes(List.of(
                        !cascade
                                ? "Its resources are left running; cascade would delete them."
                                : below.sparesAny()
                                        ? "Its resources are deleted with it, except those that Argo CD leaves."
                                        : "Its resources are deleted with it."));
        return Decision.delete(
                below.addTo(change, declared),
                List.of(Stage.DELETE_APPLICATIONS.write(id.subject(), () -> delete(declared, live, below, request))));
    }

    private static boolean cascades(JsonNode live, Planning planning) {
        return requireNonNullElse(planning.settings().cascade(), Cascade.hasFinalizer(live));
    }

    private static void delete(Declared declared, JsonNode observed, Cascade planned, Route request) {
        Planning planning = declared.planning();
        ApplicationId id = Applications.id(observed, planning.server());
        boolean cascade = cascades(observed, planning);
        GuardedDeletion.delete(declared, observed, new ApplicationStore(id, planning.client()), request, fresh -> {
            if (cascades(fresh, planning) != cascade && !Metadata.terminating(fresh)) {
                throw Recheck.leftAlone(
                        declared.subject(),
                        "someone has " + (cascade ? "removed" : "added") + " its resources finalizer");
            }
            Cascade.belowApplication(fresh, cascade, planning).recheck(planned, declared);
        });
        // Asked for in its old project, one that has moved looks as if it were gone.
        Applications.named(id.subject().qualifiedName(), planning.server(), planning.client())
                .filter(live -> !Applications.id(live, planning.server()).equals(id))
                .forEach(new Recheck(declared, observed)::beforeDeletion);
        planning.watches().add(new Deletion(id.subject(), id.route()));
    }
}
