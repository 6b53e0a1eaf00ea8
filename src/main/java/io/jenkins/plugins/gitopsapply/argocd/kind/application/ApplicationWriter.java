package io.jenkins.plugins.gitopsapply.argocd.kind.application;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.kind.DeclaredObject;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.write.ApplicationStore;
import io.jenkins.plugins.gitopsapply.argocd.write.GuardedWrite;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;

/** Saves one Application. */
final class ApplicationWriter {
    /** For this many attempts, or some three seconds, Argo CD's cache may not know an object that was just made. */
    private static final int MOST_REFUSALS = 5;

    private static final Pattern TAKEN =
            Pattern.compile("existing application spec is different|unable to check existing application");

    private final DeclaredObject declared;
    private final DeclaredObject.Draft planned;
    private final PlanningContext planning;
    private final ApplicationStore store;
    private int refusals;

    ApplicationWriter(DeclaredObject declared, DeclaredObject.Draft planned) {
        this.declared = declared;
        this.planned = planned;
        this.planning = declared.planning();
        ApplicationId next = ApplicationFinder.id(planned.object(), planning.server());
        this.store = new ApplicationStore(
                planned.live().isObject() ? ApplicationFinder.id(planned.live(), planning.server()) : next,
                next.project(),
                !planning.settings().has(ApplyOptions.Switch.SKIP_VALIDATION),
                planning.client());
    }

    void save() {
        var first = new AtomicBoolean(true);
        planning.context().retry().run(() -> {
            // A create is refused if someone else has created it since, so its first attempt needs no read.
            boolean absent = planned.live().isMissingNode()
                    && (first.getAndSet(false) || store.read().isMissingNode());
            try {
                if (absent) {
                    create();
                } else {
                    update();
                }
            } catch (ApiError e) {
                throw explain(e, absent);
            }
        });
    }

    private void create() {
        ApiRoute route = ApiRoute.to("applications").with("validate", store.validate());
        declared.verify(
                planned.object(),
                planning.client().send("create " + declared.subject(), "POST", route, planned.object()));
    }

    private void update() {
        GuardedWrite.apply(
                        store,
                        planning.client(),
                        live -> Optional.of(declared.redraft(planned, live))
                                .filter(DeclaredObject.Draft::needsWrite)
                                .map(DeclaredObject.Draft::object))
                .ifPresent(result -> {
                    declared.verify(result.sent(), result.saved());
                    planning.deploys().saved(declared.subject(), result.settled());
                });
    }

    private Failure explain(ApiError e, boolean creating) {
        // To Argo CD, creating an application whose name is used in another project is moving that one.
        if (creating && e.denied() && !e.serverMessage().contains("applications, create,")) {
            return ApplicationAccess.nameMayBeTaken(declared, e);
        }
        boolean unknownProject = e.serverMessage().contains("does not exist")
                && e.serverMessage().contains("project")
                && !e.serverMessage().contains("path");
        return (unknownProject || TAKEN.matcher(e.serverMessage()).find()) && ++refusals <= MOST_REFUSALS
                ? new TransientFailure(e)
                : e;
    }
}
