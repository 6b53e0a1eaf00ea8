package io.jenkins.plugins.gitopsapply.argocd.sync;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.sync.wait.DeployWait;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Finds, before anything is written, what a plan must say of a deploy and what forbids it.
 *
 * @param live a missing node for an application that is to be created
 * @param desired the application as it will be saved
 * @param refuse takes a reason with its remedy, which continues a sentence that starts with the application
 */
@Restricted(NoExternalUse.class)
public record SyncPreflight(
        ApplicationId id,
        JsonNode live,
        JsonNode desired,
        ServerInfo server,
        ArgoCdClient client,
        Supplier<SyncWindows> windows,
        Consumer<String> refuse) {

    /** Returns the notes on a sync that this run or auto-sync will start. */
    public List<String> check(PredictedSync prediction, DeployWait.Goal goal) {
        var notes = new ArrayList<String>();
        boolean automated = new ApplicationState(desired).automated();
        prediction.compared().filter(state -> goal.sync()).ifPresent(state -> {
            var pruning = new SyncPruning(state, goal.prune(), windows);
            notes.addAll(pruning.notes(id, goal.order(), server, client));
            if (pruning.refused()) {
                refuse.accept(SyncPruning.EMPTIED + ": " + String.join(", ", state.needingPrune()) + ". "
                        + SyncPruning.EMPTIED_REMEDY);
            }
        });
        if (goal.sync()
                && goal.pinned()
                && server.isUnsupported()
                && desired.at("/spec/sources").size() > 1) {
            refuse.accept("has several sources, and with " + argument("expectPlan") + ", " + server.product()
                    + " would sync all of them to the first one's commit. Upgrade Argo CD to "
                    + ServerInfo.OLDEST_SUPPORTED + " or later, or run without " + argument("expectPlan") + ".");
        }
        List<String> blocking = goal.sync() || automated ? windows.get().blocking(goal.sync()) : List.of();
        notes.addAll(blocking);
        if (!applies()) {
            autoSyncNote(live, client.context()).ifPresent(notes::add);
        } else if (!blocking.isEmpty()) {
            refuse.accept(SyncWindows.BLOCKED + ". " + String.join(" ", blocking) + " " + SyncWindows.REMEDY);
        } else if (goal.sync() && !automated && namesAnotherRevision(prediction, goal) && lacksOverride()) {
            refuse.accept("cannot be synced to an exact revision, as " + argument("expectPlan") + " and "
                    + argument("revision") + " do, without the permission \"applications, override, "
                    + permissionObject()
                    + "\". Grant it: this Argo CD sets application.sync.requireOverridePrivilegeForRevisionSync.");
        }
        return notes;
    }

    /** For a plan that someone may be asked to approve. */
    public static Optional<String> autoSyncNote(JsonNode live, RunContext context) {
        return Optional.of(
                        "Auto-sync is on, and does not wait for approval: it deploys each commit as soon as Argo CD sees it, and a plan refreshes the application.")
                .filter(note -> new ApplicationState(live).automated()
                        && !context.options().action().writes());
    }

    /** A window may be over, and another credential in use, by the time that a plan is applied. */
    private boolean applies() {
        return client.context().options().action().writes();
    }

    private boolean namesAnotherRevision(PredictedSync prediction, DeployWait.Goal goal) {
        return goal.order().revision() != null
                || (goal.pinned()
                        && !prediction.revisions().isEmpty()
                        && !prediction.revisions().equals(new ApplicationState(desired).targetRevisions()));
    }

    /**
     * Argo CD does not publish whether it demands that permission. It checks it before it looks a revision up, so a dry run
     * of one that cannot exist tells, and starts nothing.
     */
    private boolean lacksOverride() {
        if (live.isMissingNode() || client.may("override", "applications", permissionObject())) {
            return false;
        }
        ObjectNode request = Json.object().put("appNamespace", id.namespace()).put("dryRun", true);
        SyncParameters.pin(request, live, List.of("no such revision"));
        try {
            client.context()
                    .retry()
                    .run(() -> client.send(
                            "check the permission to sync " + id.subject(),
                            "POST",
                            ApiRoute.to("applications", id.subject().name(), "sync"),
                            request));
            return false;
        } catch (ApiError e) {
            return e.denied() && e.serverMessage().contains("applications, override");
        }
    }

    private String permissionObject() {
        return id.project() + "/" + id.subject().qualifiedName();
    }
}
