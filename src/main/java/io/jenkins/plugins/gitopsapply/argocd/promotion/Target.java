package io.jenkins.plugins.gitopsapply.argocd.promotion;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.Client;
import io.jenkins.plugins.gitopsapply.argocd.client.Server;
import io.jenkins.plugins.gitopsapply.argocd.kind.Applications;
import io.jenkins.plugins.gitopsapply.argocd.kind.Decision;
import io.jenkins.plugins.gitopsapply.argocd.kind.Settings;
import io.jenkins.plugins.gitopsapply.argocd.preview.Preview;
import io.jenkins.plugins.gitopsapply.argocd.sync.Deploy;
import io.jenkins.plugins.gitopsapply.argocd.sync.RollbackRecord;
import io.jenkins.plugins.gitopsapply.argocd.sync.SpecPrint;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncForecast;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncOptions;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncOrder;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncPreflight;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncWindows;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A selected application, as it was when the plan was made.
 *
 * @param problems what forbids the apply
 */
record Target(JsonNode live, Server server, Client client, Set<Settings.Switch> switches, Problems problems) {
    ApplicationId id() {
        return Applications.id(live, server);
    }

    boolean has(Settings.Switch which) {
        return switches.contains(which);
    }

    Change change(Change.Action action, Comparison comparison) {
        return Change.of(id().subject(), action, comparison).withUrl(id().page(server.pages()));
    }

    SpecPrint print(JsonNode application) {
        return SpecPrint.of(application, Applications.secretPaths(live), List.of());
    }

    /**
     * Plans the deploy that brings it to the spec of {@code application}.
     *
     * @param previewed the spec that its resources will be rendered from
     */
    Course deploy(Decision decision, JsonNode application, JsonNode previewed, SyncForecast forecast, SyncOrder order) {
        Change change = decision.change();
        var goal = new Deploy.Goal(
                print(application),
                change.action() != Change.Action.NONE,
                has(Settings.Switch.SYNC_PRUNE),
                has(Settings.Switch.WAIT) || has(Settings.Switch.WAIT_FOR_CHILDREN),
                client.context().options().expectPlan() != null,
                order.with(SyncOrder.Trait.TERMINATE, has(Settings.Switch.TERMINATE)));
        if (goal.sync()) {
            var preflight = new SyncPreflight(
                    id(),
                    live,
                    application,
                    server,
                    client,
                    () -> SyncWindows.of(id(), live, client),
                    reason -> problems.add(id().subject() + " " + reason));
            change = change.withNotes(preflight.check(forecast, goal));
            ObjectNode deployed = Json.object().set("spec", previewed);
            RollbackRecord.on(live)
                    .ifPresent(record -> record.warnOfReturn(
                            id().subject(),
                            live,
                            deployed,
                            forecast.revisions(),
                            goal.spec().secretPaths(),
                            client.context().log()));
        }
        return new Course(
                new Decision(change, decision.goal(), decision.writes()),
                new Preview(
                        change,
                        id(),
                        live,
                        previewed,
                        goal.prune(),
                        SyncOptions.of(application, order, server),
                        goal.spec().secretPaths()),
                Optional.of(Deploy.start(id(), id().page(server.pages()), goal, forecast.revisions()))
                        .filter(deploy -> goal.sync() || goal.health()));
    }

    Failure refusal(String cause, List<String> details, String remedy) {
        return new Failure(id().subject() + " " + cause, details, remedy);
    }

    /** What is to be done about it. */
    record Course(Decision decision, Preview preview, Optional<Deploy> deploy) {}
}
