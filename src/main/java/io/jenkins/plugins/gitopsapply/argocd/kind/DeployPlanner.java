package io.jenkins.plugins.gitopsapply.argocd.kind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.sync.Deploy;
import io.jenkins.plugins.gitopsapply.argocd.sync.GuardedDeploy;
import io.jenkins.plugins.gitopsapply.argocd.sync.Release;
import io.jenkins.plugins.gitopsapply.argocd.sync.SpecPrint;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncForecast;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncOrder;
import io.jenkins.plugins.gitopsapply.argocd.sync.Watch;
import io.jenkins.plugins.gitopsapply.plan.Change;
import java.util.List;
import java.util.Optional;

/** Plans the sync and the wait that follow the saving of a declared Application. */
final class DeployPlanner {
    private DeployPlanner() {}

    /** Adds the sync, where one is wanted and needed, and the wait. */
    static Decision add(Declared declared, JsonNode live, ObjectNode object, Decision saving) {
        Planning planning = declared.planning();
        Settings settings = planning.settings();

        Change change = saving.change();
        boolean sync = settings.has(Settings.Switch.SYNC);
        List<String> revisions = List.of();
        if (sync) {
            // A change is synced whatever the commit, which only a plan and its approval need to know beforehand.
            boolean decided = change.action() != Change.Action.NONE
                    && planning.context().options().action().writes()
                    && !planning.strict();
            var forecast = decided
                    ? SyncForecast.unasked(object)
                    : SyncForecast.of(Applications.id(live, planning.server()), live, object, planning.client());
            revisions = forecast.revisions();
            sync = change.action() != Change.Action.NONE || !forecast.deployed();
            change = forecast.describe(change, sync, settings.has(Settings.Switch.SYNC_PRUNE));
        }
        ApplicationId id = Applications.id(object, planning.server());
        var goal = new Deploy.Goal(
                SpecPrint.of(object, Applications.secretPaths(object), settings.ignore()),
                sync,
                settings.has(Settings.Switch.SYNC_PRUNE),
                settings.has(Settings.Switch.WAIT),
                planning.strict(),
                SyncOrder.PLAIN.with(SyncOrder.Trait.TERMINATE, settings.has(Settings.Switch.TERMINATE)));
        if (goal.sync() || goal.health()) {
            Deploy deploy = Deploy.start(id, id.page(planning.server().pages()), goal, revisions);
            boolean guarded = settings.has(Settings.Switch.ROLLBACK_ON_FAILURE);
            Optional<Release> fallback = GuardedDeploy.fallback(live, object).filter(release -> guarded);
            planning.watches()
                    .add(fallback.<Watch>map(release -> new GuardedDeploy(deploy, release.id()))
                            .orElse(deploy));
            if (guarded && change.action() != Change.Action.NONE) {
                change = change.withNotes(List.of(GuardedDeploy.describe(fallback)));
            }
        }
        return new Decision(
                change,
                saving.goal() + (settings.has(Settings.Switch.SYNC) ? " synced, pruning " + goal.prune() : ""),
                saving.writes());
    }
}
