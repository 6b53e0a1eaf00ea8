package io.jenkins.plugins.gitopsapply.argocd.selection;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlannedChange;
import io.jenkins.plugins.gitopsapply.argocd.preview.Preview;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOptions;
import io.jenkins.plugins.gitopsapply.argocd.sync.PredictedSync;
import io.jenkins.plugins.gitopsapply.argocd.sync.RollbackRecord;
import io.jenkins.plugins.gitopsapply.argocd.sync.SpecFingerprint;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncOptions;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncParameters;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncPreflight;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncWindows;
import io.jenkins.plugins.gitopsapply.argocd.sync.wait.DeployWait;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import java.util.List;
import java.util.Optional;

/** A selected application, as it was when the plan was made.
 *
 * @param problems what forbids the apply
 */
record SelectedApplication(
        JsonNode live, ServerInfo server, ArgoCdClient client, DeployOptions options, Problems problems) {
    ApplicationId id() {
        return ApplicationFinder.id(live, server);
    }

    boolean has(DeployOption option) {
        return options.has(option);
    }

    Change change(Change.Action action, Comparison comparison) {
        return Change.of(id().subject(), action, comparison).withUrl(id().page(server.pages()));
    }

    SpecFingerprint fingerprint(JsonNode application) {
        return SpecFingerprint.of(application, ApplicationFinder.secretPaths(live), List.of());
    }

    /**
     * Plans the deploy that brings it to the spec of {@code application}.
     *
     * @param previewed the spec that its resources will be rendered from
     */
    SelectedPlan deploy(
            PlannedChange plannedChange,
            JsonNode application,
            JsonNode previewed,
            PredictedSync prediction,
            SyncParameters parameters) {
        Change change = plannedChange.change();
        var goal = new DeployWait.Goal(
                fingerprint(application),
                change.action() != Change.Action.NONE,
                has(DeployOption.SYNC_PRUNE),
                has(DeployOption.WAIT),
                client.context().options().expectPlan() != null,
                options.addTo(parameters));
        if (goal.sync()) {
            var preflight = new SyncPreflight(
                    id(),
                    live,
                    application,
                    server,
                    client,
                    () -> SyncWindows.of(id(), live, client),
                    reason -> problems.add(id().subject() + " " + reason));
            change = change.withNotes(goal.order().methodNotes()).withNotes(preflight.check(prediction, goal));
            ObjectNode deployed = Json.object().set("spec", previewed);
            RollbackRecord.on(live)
                    .ifPresent(record -> record.warnOfReturn(
                            id().subject(),
                            live,
                            deployed,
                            prediction.revisions(),
                            goal.spec().secretPaths(),
                            client.context().log()));
        }
        return new SelectedPlan(
                new PlannedChange(change, plannedChange.goal() + goal.order().methodDigest(), plannedChange.writes()),
                new Preview(
                        change,
                        id(),
                        live,
                        previewed,
                        goal.prune(),
                        SyncOptions.of(application, parameters, server),
                        goal.spec().secretPaths()),
                Optional.of(DeployWait.start(id(), id().page(server.pages()), goal, prediction.revisions()))
                        .filter(deploy -> goal.sync() || goal.health()));
    }

    Failure refusal(String cause, List<String> details, String remedy) {
        return new Failure(id().subject() + " " + cause, details, remedy);
    }

    /** The plan for one selected application. */
    record SelectedPlan(PlannedChange plannedChange, Preview preview, Optional<DeployWait> deploy) {}
}
