package io.jenkins.plugins.gitopsapply.argocd.sync.wait;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.OperationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncParameters;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncWindows;
import io.jenkins.plugins.gitopsapply.report.Progress;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Starts one sync, for a deploy and a promotion alike, and puts a refusal into words.
 *
 * @param run marks the sync, so that it is recognised even if the answer to starting it is lost
 * @param page the application's, in Argo CD
 */
@Restricted(NoExternalUse.class)
public record SyncStarter(ApplicationId id, String page, String run, SyncParameters parameters, ArgoCdClient client) {
    static final String QUEUED = "is busy with another operation, and will be synced after it";

    /**
     * @param revisions one for each source; none for whatever the sources name now
     * @param onlyNamed whether those must be named in the request even where they are the sources' heads
     */
    public StartResult start(ApplicationState state, boolean prune, List<String> revisions, boolean onlyNamed) {
        try {
            return new Started(sendNaming(state, prune, revisions, onlyNamed));
        } catch (ApiError e) {
            if (e.isTransient()) {
                throw e;
            }
            return new NotStarted(describe(e, state));
        }
    }

    /** Argo CD can demand a further permission for naming a commit. */
    private ApplicationState sendNaming(
            ApplicationState state, boolean prune, List<String> revisions, boolean onlyNamed) {
        try {
            return send(state, prune, revisions);
        } catch (ApiError e) {
            boolean lacksOverride = e.denied() && e.serverMessage().contains("applications, override");
            if (lacksOverride && !onlyNamed && revisions.equals(state.revisions())) {
                return send(state, prune, List.of());
            }
            throw e;
        }
    }

    private ApplicationState send(ApplicationState state, boolean prune, List<String> revisions) {
        ObjectNode request = Json.object()
                .put("appNamespace", id.namespace())
                .put("project", id.project())
                .put("prune", prune);
        request.putArray("infos")
                .addObject()
                .put("name", OperationState.RUN_INFO)
                .put("value", run);
        parameters.addTo(request, state.application());
        SyncParameters.pin(request, state.application(), revisions);
        return new ApplicationState(client.send(
                "sync " + id.subject(),
                "POST",
                ApiRoute.to("applications", id.subject().name(), "sync"),
                request));
    }

    private Progress describe(ApiError error, ApplicationState state) {
        if (error.serverMessage().contains("another operation is already in progress")) {
            return new Progress(
                    id.subject(),
                    Progress.State.WAITING,
                    QUEUED,
                    List.of(),
                    "If that one is stuck, terminate it. See " + page,
                    null);
        }
        if (error.serverMessage().contains("blocked by sync window")) {
            return failed(
                    SyncWindows.BLOCKED,
                    SyncWindows.of(id, state.application(), client).blocking(true),
                    SyncWindows.REMEDY);
        }
        return failed(
                        "cannot be synced: " + error.serverMessage(),
                        List.of(),
                        error.explanation().remedy())
                .withCode(error.explanation().code());
    }

    private Progress failed(String summary, List<String> details, String remedy) {
        return new Progress(id.subject(), Progress.State.FAILED, summary, details, remedy, null);
    }

    public sealed interface StartResult {}

    /** @param state as Argo CD's answer has it */
    public record Started(ApplicationState state) implements StartResult {}

    /** @param why WAITING where another attempt may succeed */
    public record NotStarted(Progress why) implements StartResult {
        public Progress at(@Nullable String revision) {
            return new Progress(why.subject(), why.state(), why.summary(), why.details(), why.remedy(), revision)
                    .withCode(why.explanation().code());
        }
    }
}
