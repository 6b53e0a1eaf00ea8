package io.jenkins.plugins.gitopsapply.argocd.sync;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.Client;
import io.jenkins.plugins.gitopsapply.argocd.client.Route;
import io.jenkins.plugins.gitopsapply.plan.Redaction;
import io.jenkins.plugins.gitopsapply.report.Progress;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One look at a {@link Deploy}: takes it through as many phases as it can, making the calls that each needs. */
final class DeployLook {
    private final Client client;
    private Deploy deploy;

    DeployLook(Deploy deploy, Client client) {
        this.deploy = deploy;
        this.client = client;
    }

    Watch.Seen take() {
        Progress progress;
        try {
            progress = advance(new ApplicationState(
                    client.findOnce("read " + deploy.id().subject(), deploy.id().route())));
        } catch (Refresh.Unanswered e) {
            progress = verdict().waiting(Refresh.Unanswered.SUMMARY, List.of(), Refresh.Unanswered.REMEDY);
        }
        return new Watch.Seen(deploy, progress);
    }

    private Progress advance(ApplicationState state) {
        Optional<Progress> superseded = verdict().superseded(state);
        if (superseded.isPresent()) {
            return superseded.get();
        }
        // Argo CD quotes Helm parameters in its errors, so learn which values are secret.
        Redaction.of(state.application().path("spec"), client.context().secrets(), Set.of());
        if (deploy.phase() != Deploy.Phase.FOLLOW && state.operation().startedBy(deploy.run())) {
            return started(state);
        }
        return switch (deploy.phase()) {
            case RESOLVE -> resolve(state);
            case SYNC -> sync(state);
            case FOLLOW -> follow(state);
        };
    }

    private Progress resolve(ApplicationState seen) {
        if (deploy.goal().sync() && !seen.automated()) {
            // Starting a sync resolves the commits afresh.
            deploy = deploy.at(Deploy.Phase.SYNC, deploy.revisions());
            return sync(seen);
        }
        ApplicationState state = Refresh.surely(deploy.id(), client);
        Optional<Progress> stop = verdict()
                .superseded(state)
                .or(() -> verdict().incomparable(state))
                .or(() -> unapproved(state.revisions()));
        if (stop.isPresent()) {
            return stop.get();
        }
        deploy = deploy.at(deploy.goal().sync() ? Deploy.Phase.SYNC : Deploy.Phase.FOLLOW, state.revisions());
        return advance(state);
    }

    private Progress sync(ApplicationState seen) {
        ApplicationState state =
                seen.automated() && !seen.operation().busy() ? Refresh.once(deploy.id(), client) : seen;
        if (state.operation().busy()) {
            return verdict().failedAttempt(state).orElseGet(() -> verdict().queued(state));
        }
        if (state.automated() && state.current() && state.synced() && state.deployed(deploy.revisions())) {
            // Auto-sync has done it, and syncing again would run the hooks twice.
            deploy = deploy.at(Deploy.Phase.FOLLOW, deploy.revisions());
            return advance(state);
        }
        try {
            Route route = Route.to("applications", deploy.id().subject().name(), "sync");
            return started(
                    new ApplicationState(client.send("sync " + deploy.id().subject(), "POST", route, request(state))));
        } catch (ApiError e) {
            if (e.isTransient()) {
                throw e;
            }
            return e.words().contains("another operation is already in progress")
                    ? verdict().queued(state)
                    : verdict().refused(e);
        }
    }

    private ObjectNode request(ApplicationState state) {
        ObjectNode request = Json.object()
                .put("appNamespace", deploy.id().namespace())
                .put("project", deploy.id().project())
                .put("prune", deploy.goal().prune() || state.prunesAutomatically());
        request.putArray("infos")
                .addObject()
                .put("name", SyncOperation.RUN_INFO)
                .put("value", deploy.run());
        // Under auto-sync, Argo CD refuses any revision but the spec's own.
        if (deploy.goal().pinned() && !state.automated()) {
            boolean several = !state.application().at("/spec/sources").isEmpty();
            for (int i = 0; i < deploy.revisions().size(); i++) {
                if (several) {
                    request.withArrayProperty("revisions")
                            .add(deploy.revisions().get(i));
                    request.withArrayProperty("sourcePositions").add(i + 1);
                } else {
                    request.put("revision", deploy.revisions().get(i));
                }
            }
        }
        return request;
    }

    private Progress started(ApplicationState state) {
        List<String> revisions = state.operation().revisions();
        Optional<Progress> unapproved = unapproved(revisions);
        deploy = deploy.at(Deploy.Phase.FOLLOW, revisions);
        return unapproved.orElseGet(() -> follow(state));
    }

    private Optional<Progress> unapproved(List<String> revisions) {
        boolean differs = deploy.goal().pinned()
                && !deploy.revisions().isEmpty()
                && !deploy.revisions().equals(revisions);
        return differs ? Optional.of(verdict().overtaken(revisions)) : Optional.empty();
    }

    private Progress follow(ApplicationState seen) {
        Optional<Progress> operation = verdict().ofOperation(seen);
        if (operation.isPresent()) {
            return operation.get();
        }
        ApplicationState state = seen.current() ? seen : Refresh.once(deploy.id(), client);
        boolean expected = state.revisions().equals(deploy.revisions())
                || state.revisions().equals(deploy.head());
        if (!expected || !state.errors().isEmpty()) {
            // Either the status is stale or the branch has moved on; only a sure refresh tells which.
            state = Refresh.surely(deploy.id(), client);
            deploy = deploy.withHead(state.revisions().equals(deploy.revisions()) ? List.of() : state.revisions());
        }
        return verdict().of(state);
    }

    private Verdict verdict() {
        return new Verdict(deploy);
    }
}
