package io.jenkins.plugins.gitopsapply.argocd.sync;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.Client;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a sync would deploy, as far as Argo CD will say without a write.
 *
 * @param revisions the commit of each source; none where Argo CD has not seen the source yet
 * @param deployed whether those commits are live already
 * @param prunable the resources that are no longer in the source
 */
public record SyncForecast(List<String> revisions, boolean deployed, List<String> prunable) {
    /** @param live a missing node for an application that is to be created */
    public static SyncForecast of(ApplicationId id, JsonNode live, JsonNode desired, Client client) {
        List<JsonNode> sources = new ApplicationState(desired).sources();
        if (live.isMissingNode()
                || !references(new ApplicationState(live).sources()).equals(references(sources))) {
            return unasked(desired);
        }
        ApplicationState state = Refresh.patiently(id, client);
        SyncForecast forecast = of(state);
        return state.sources().equals(sources)
                ? forecast
                : new SyncForecast(forecast.revisions, forecast.deployed, List.of());
    }

    /** Without asking Argo CD, only the commits that the spec itself names are known. */
    public static SyncForecast unasked(JsonNode desired) {
        List<String> targets = new ApplicationState(desired)
                .sources().stream()
                        .map(source -> Json.text(source, "/targetRevision"))
                        .toList();
        return new SyncForecast(targets.stream().allMatch(Revisions::isCommit) ? targets : List.of(), false, List.of());
    }

    /** For the spec as it is, from a status that was refreshed just now. */
    public static SyncForecast of(ApplicationState state) {
        if (!state.errors().isEmpty()) {
            return new SyncForecast(List.of(), false, List.of());
        }
        boolean deployed =
                state.current() && state.synced() && !state.operation().busy() && state.deployed(state.revisions());
        return new SyncForecast(state.revisions(), deployed, state.needingPrune());
    }

    private static List<List<String>> references(List<JsonNode> sources) {
        return sources.stream()
                .map(source -> Stream.of("/repoURL", "/chart", "/targetRevision")
                        .map(field -> Json.text(source, field))
                        .toList())
                .toList();
    }

    /** Adds the commit to a change, and the sync if there is to be one. */
    public Change describe(Change change, boolean sync, boolean prune) {
        Change located = change.withRevision(Revisions.joined(revisions));
        if (!sync) {
            return located;
        }
        var notes = new ArrayList<String>();
        if (revisions.isEmpty()) {
            notes.add("It will be synced to the commit that its targetRevision names at that moment.");
        } else if (change.action() != Change.Action.NONE) {
            notes.add("It will be synced.");
        }
        prunable.forEach(resource ->
                notes.add(resource + " is no longer in the source" + (prune ? ", and will be pruned." : ".")));
        return (change.action() == Change.Action.NONE ? located.withAction(Change.Action.SYNC) : located)
                .withNotes(notes);
    }
}
