package io.jenkins.plugins.gitopsapply.argocd.promotion;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.Client;
import io.jenkins.plugins.gitopsapply.argocd.client.Connection;
import io.jenkins.plugins.gitopsapply.argocd.kind.Decision;
import io.jenkins.plugins.gitopsapply.argocd.kind.Settings;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.Refresh;
import io.jenkins.plugins.gitopsapply.argocd.sync.ResourceId;
import io.jenkins.plugins.gitopsapply.argocd.sync.RollbackRecord;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncForecast;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncOrder;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.run.Context;
import io.jenkins.plugins.gitopsapply.run.Proposal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Syncs applications as they are, and writes no spec. One that is deployed already is only waited for. */
public record SyncApplications(
        Connection connection, Selection selection, SyncRequest request, Set<Settings.Switch> switches)
        implements SelectionOperation {
    public SyncApplications {
        switches = Set.copyOf(switches);
    }

    /** A sync leaves the spec alone, and Argo CD itself runs one at a time. */
    @Override
    public Set<String> claims(Context context) {
        return Set.of();
    }

    @Override
    public Proposal plan(Context context) {
        return propose(context, this::decide);
    }

    private Target.Course decide(Target target) {
        ApplicationId id = target.id();
        Client client = target.client();
        if (request.hardRefresh()) {
            Refresh.hard(id, client);
        }
        ApplicationState state = Refresh.patiently(id, client);
        ObjectNode spec = state.application().path("spec").deepCopy();
        String revision = otherRevision(target, state);
        List<JsonNode> picked = request.pick(target, state);
        SyncForecast forecast = SyncForecast.of(state);
        if (revision != null) {
            ApplicationState.writtenSources(spec).get(0).put("targetRevision", revision);
            forecast = SyncForecast.at(Revisions.isCommit(revision) ? List.of(revision) : List.of());
        } else if (!picked.isEmpty()) {
            boolean synced = picked.stream()
                    .allMatch(resource -> Json.text(resource, "/status").equals("Synced"));
            forecast = new SyncForecast(forecast.revisions(), synced, forecast.compared());
        }
        boolean sync = request.evenIfSynced() || !forecast.deployed();
        SyncOrder order = new SyncOrder(
                        revision,
                        request.options(),
                        picked.stream().map(ResourceId::of).toList(),
                        Set.of())
                .with(SyncOrder.Trait.EVEN_IF_SYNCED, request.evenIfSynced())
                .with(SyncOrder.Trait.SKIP_IF_DELETED, selection.selector() != null);
        boolean prune = target.has(Settings.Switch.SYNC_PRUNE);
        Change change = target.change(Change.Action.NONE, Comparison.SAME);
        change = revision == null
                ? forecast.describe(change, sync)
                : change.withAction(Change.Action.SYNC).withRevision(revision);
        if (sync) {
            change = change.withNotes(notes(order));
        }
        if (revision == null) {
            RollbackRecord.on(state.application())
                    .ifPresent(record -> record.warnOfPin(
                            id.subject(), state.application(), client.context().log()));
        }
        String goal = String.join(
                " ",
                id.subject() + " synced",
                target.print(state.application()).hash(),
                Json.write(Arrays.asList(request.revision(), request.options(), order.resources(), prune)));
        return target.deploy(new Decision(change, goal, List.of()), state.application(), spec, forecast, order);
    }

    /** The revision that was asked for, unless it is what the spec names anyway. */
    private @Nullable String otherRevision(Target target, ApplicationState state) {
        String revision = request.revision();
        JsonNode spec = state.application().path("spec");
        if (revision == null || revision.equals(Json.text(spec, "/source/targetRevision"))) {
            return null;
        }
        String remedy =
                "Write the revision into its spec instead (argocdApplication with revision, or apply --revision).";
        if (!spec.path("sources").isEmpty() || !spec.has("source")) {
            throw target.refusal("has no single source that one revision could stand for.", List.of(), remedy);
        }
        if (state.automated()) {
            throw target.refusal(
                    "syncs automatically, so Argo CD will not sync it to another revision.", List.of(), remedy);
        }
        return revision;
    }

    private static List<String> notes(SyncOrder order) {
        var notes = new ArrayList<String>();
        if (order.revision() != null) {
            notes.add("Its spec keeps its targetRevision, so the next plain sync undoes this one.");
        }
        order.resources().forEach(resource -> notes.add("Selected: " + resource));
        if (!order.options().isEmpty()) {
            notes.add("Sync options: " + String.join(", ", order.options()));
        }
        return notes;
    }
}
