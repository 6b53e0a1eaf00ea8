package io.jenkins.plugins.gitopsapply.argocd.selection;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlannedChange;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationRefresh;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOptions;
import io.jenkins.plugins.gitopsapply.argocd.sync.PredictedSync;
import io.jenkins.plugins.gitopsapply.argocd.sync.ResourceId;
import io.jenkins.plugins.gitopsapply.argocd.sync.RollbackRecord;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncParameters;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.run.PreparedPlan;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Syncs applications as they are, and writes no spec. One that is deployed already is only waited for. */
@Restricted(NoExternalUse.class)
public record SyncOperation(
        ArgoCdConnection connection, ApplicationSelection selection, SyncRequest request, DeployOptions options)
        implements SelectionOperation {

    /** A sync leaves the spec alone, and Argo CD itself runs one at a time. */
    @Override
    public Set<String> locks(RunContext context) {
        return Set.of();
    }

    @Override
    public PreparedPlan plan(RunContext context) {
        return preparePlan(context, this::decide);
    }

    private SelectedApplication.SelectedPlan decide(SelectedApplication target) {
        ApplicationId id = target.id();
        ArgoCdClient client = target.client();
        if (request.hardRefresh()) {
            ApplicationRefresh.hard(id, client);
        }
        ApplicationState state = ApplicationRefresh.upToDateWithRetries(id, client);
        ObjectNode spec = state.application().path("spec").deepCopy();
        String revision = otherRevision(target, state);
        List<JsonNode> picked = request.pick(target, state);
        PredictedSync prediction = PredictedSync.of(state);
        if (revision != null) {
            ApplicationState.writtenSources(spec).get(0).put("targetRevision", revision);
            prediction = PredictedSync.at(Revisions.isCommit(revision) ? List.of(revision) : List.of());
        } else if (!picked.isEmpty()) {
            boolean synced = picked.stream()
                    .allMatch(resource -> Json.text(resource, "/status").equals("Synced"));
            prediction = new PredictedSync(prediction.revisions(), synced, prediction.compared());
        }
        boolean sync = request.evenIfSynced() || !prediction.deployed();
        SyncParameters parameters = new SyncParameters(
                        revision,
                        request.options(),
                        picked.stream().map(ResourceId::of).toList(),
                        Set.of())
                .with(SyncParameters.Trait.EVEN_IF_SYNCED, request.evenIfSynced())
                .with(SyncParameters.Trait.SKIP_IF_DELETED, selection.selector() != null);
        boolean prune = target.has(DeployOption.SYNC_PRUNE);
        Change change = target.change(Change.Action.NONE, Comparison.SAME);
        change = revision == null
                ? prediction.describe(change, sync)
                : change.withAction(Change.Action.SYNC).withRevision(revision);
        if (sync) {
            change = change.withNotes(notes(parameters));
        }
        if (revision == null) {
            RollbackRecord.on(state.application())
                    .ifPresent(record -> record.warnOfPin(
                            id.subject(), state.application(), client.context().log()));
        }
        String goal = String.join(
                " ",
                id.subject() + " synced",
                target.fingerprint(state.application()).hash(),
                Json.write(Arrays.asList(request.revision(), request.options(), parameters.resources(), prune)));
        return target.deploy(
                new PlannedChange(change, goal, List.of()), state.application(), spec, prediction, parameters);
    }

    /** The revision that was asked for, unless it is what the spec names anyway. */
    private @Nullable String otherRevision(SelectedApplication target, ApplicationState state) {
        String revision = request.revision();
        JsonNode spec = state.application().path("spec");
        if (revision == null || revision.equals(Json.text(spec, "/source/targetRevision"))) {
            return null;
        }
        String remedy =
                "Write the revision into its spec instead, with an apply that sets " + argument("revision") + ".";
        if (!spec.path("sources").isEmpty() || !spec.has("source")) {
            throw target.refusal(
                    "does not have exactly one source, so " + argument("revision") + " cannot be used for a sync.",
                    List.of(),
                    remedy);
        }
        if (state.automated()) {
            throw target.refusal(
                    "syncs automatically, so Argo CD will not sync it to another revision.", List.of(), remedy);
        }
        return revision;
    }

    private static List<String> notes(SyncParameters parameters) {
        var notes = new ArrayList<String>();
        if (parameters.revision() != null) {
            notes.add("Its spec keeps its targetRevision, so the next plain sync undoes this one.");
        }
        parameters.resources().forEach(resource -> notes.add("Selected: " + resource));
        if (!parameters.options().isEmpty()) {
            notes.add("Sync options: " + String.join(", ", parameters.options()));
        }
        return notes;
    }
}
