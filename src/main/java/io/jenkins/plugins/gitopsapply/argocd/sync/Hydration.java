package io.jenkins.plugins.gitopsapply.argocd.sync;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdAnnotations;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import io.jenkins.plugins.gitopsapply.report.Progress;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Waits for the source hydrator. A refresh only queues its work, and may return before the commit that it pushes
 * exists.
 */
@Restricted(NoExternalUse.class)
public final class Hydration {
    private static final Duration PAUSE = Duration.ofMillis(250);
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private Hydration() {}

    public static boolean isUsedBy(JsonNode application) {
        return application.at("/spec/sourceHydrator").isObject();
    }

    /** Returns the application once the hydration that is queued or running has ended. */
    static ApplicationState awaitEnd(ApplicationId id, ArgoCdClient client) {
        return await(id, client, Hydration::idle);
    }

    /** As {@link #awaitEnd}, and until the controller has compared the application with what was pushed. */
    static ApplicationState awaitCommit(ApplicationId id, ArgoCdClient client) {
        ApplicationState state = await(id, client, seen -> idle(seen) && (failed(seen) || compared(seen)));
        if (failed(state)) {
            throw new Failed(id, ApiError.tidy(Json.text(operation(state), "/message")));
        }
        if (stages(state) && !isAtHydratedCommit(state)) {
            client.context()
                    .log()
                    .warn(
                            id.subject()
                                    + " is hydrated to the branch of its hydrateTo. Only what has been merged from there into its syncSource is deployed.");
        }
        return state;
    }

    private static ApplicationState await(ApplicationId id, ArgoCdClient client, Predicate<ApplicationState> done) {
        Deadline deadline = client.context().deadline();
        Deadline timeout = Deadline.after(deadline.atMost(TIMEOUT));
        String waiting = id.subject() + " has not been hydrated yet.";
        client.context().log().doing(waiting);
        while (!timeout.expired()) {
            var state = new ApplicationState(client.findAgain("read " + id.subject(), id.route()));
            if (!isUsedBy(state.application()) || done.test(state)) {
                return state;
            }
            deadline.sleep(PAUSE);
        }
        throw new TransientFailure(
                waiting, "Check that Argo CD's source hydrator is enabled, and that its commit server is running.");
    }

    private static boolean idle(ApplicationState state) {
        JsonNode application = state.application();
        JsonNode annotations = application.at("/metadata/annotations");
        JsonNode operation = operation(state);
        // Argo CD 3.5 notes a new commit a moment before it starts on it. With manifest-generate-paths it may never
        // start.
        String noted = Json.text(application, "/status/sourceHydrator/lastComparedDryRevision");
        boolean queued = !noted.isEmpty()
                && !failed(state)
                && !noted.equals(Json.text(operation, "/drySHA"))
                && !annotations.has("argocd.argoproj.io/manifest-generate-paths");
        return !queued
                && !annotations.has(ArgoCdAnnotations.HYDRATE)
                && !Json.text(operation, "/phase").equals("Hydrating")
                && RecordedSources.same(
                        List.of(SpecNormalizer.withoutZeros(operation.path("sourceHydrator"))),
                        List.of(SpecNormalizer.withoutZeros(application.at("/spec/sourceHydrator"))));
    }

    /** Others may have pushed to the branch since, so a later comparison will do as well. */
    private static boolean compared(ApplicationState state) {
        int order = Json.text(state.application(), "/status/reconciledAt")
                .compareTo(Json.text(operation(state), "/finishedAt"));
        return !state.application().at("/metadata/annotations").has(ArgoCdAnnotations.REFRESH)
                && (isAtHydratedCommit(state) || order > 0 || (order == 0 && stages(state)));
    }

    private static boolean isAtHydratedCommit(ApplicationState state) {
        return state.revisions().equals(List.of(Json.text(operation(state), "/hydratedSHA")));
    }

    private static boolean stages(ApplicationState state) {
        return state.application().at("/spec/sourceHydrator/hydrateTo").isObject();
    }

    private static boolean failed(ApplicationState state) {
        return Json.text(operation(state), "/phase").equals("Failed");
    }

    private static JsonNode operation(ApplicationState state) {
        return state.application().at("/status/sourceHydrator/currentOperation");
    }

    /** The hydrator could not render or push the dry source's latest commit. */
    public static final class Failed extends Failure {
        private static final long serialVersionUID = 1;

        Failed(ApplicationId id, String message) {
            super(
                    id.subject() + " cannot be hydrated: " + message,
                    "Fix its drySource or the hydrator's access to the repository, and run again.");
        }

        /** The end of a wait for this revision. */
        public Progress progress(ApplicationId id, @Nullable String revision) {
            return new Progress(
                    id.subject(),
                    Progress.State.FAILED,
                    "could not be hydrated",
                    List.of(explanation().cause()),
                    explanation().remedy(),
                    revision);
        }
    }
}
