package io.jenkins.plugins.gitopsapply.argocd.promotion;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.Client;
import io.jenkins.plugins.gitopsapply.argocd.client.Server;
import io.jenkins.plugins.gitopsapply.argocd.kind.Applications;
import io.jenkins.plugins.gitopsapply.argocd.kind.Decision;
import io.jenkins.plugins.gitopsapply.argocd.kind.Settings;
import io.jenkins.plugins.gitopsapply.argocd.sync.Children;
import io.jenkins.plugins.gitopsapply.argocd.sync.Deploy;
import io.jenkins.plugins.gitopsapply.argocd.sync.SpecPrint;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncOrder;
import io.jenkins.plugins.gitopsapply.argocd.sync.Watch;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** A selected application, as it was when the plan was made. */
record Target(JsonNode live, Server server, Client client, Set<Settings.Switch> switches) {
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

    /** The wait that brings it to the spec of {@code application}, if there is anything to wait for. */
    Optional<Watch> deploy(JsonNode application, boolean sync, SyncOrder order, List<String> revisions) {
        boolean children = has(Settings.Switch.WAIT_FOR_CHILDREN);
        var goal = new Deploy.Goal(
                print(application),
                sync,
                has(Settings.Switch.SYNC_PRUNE),
                has(Settings.Switch.WAIT) || children,
                client.context().options().expectPlan() != null,
                order.with(SyncOrder.Trait.TERMINATE, has(Settings.Switch.TERMINATE)));
        return Optional.<Watch>of(Deploy.start(id(), id().page(server.pages()), goal, revisions))
                .filter(watch -> goal.sync() || goal.health())
                .map(watch -> children ? Children.after(watch, server) : watch);
    }

    Failure refusal(String cause, List<String> details, String remedy) {
        return new Failure(id().subject() + " " + cause, details, remedy);
    }

    /**
     * What is to be done about it.
     *
     * @param spec what its resources will be rendered from
     */
    record Course(Decision decision, JsonNode spec, Optional<Watch> watch) {}
}
