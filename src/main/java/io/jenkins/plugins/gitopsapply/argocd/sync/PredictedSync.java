package io.jenkins.plugins.gitopsapply.argocd.sync;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * What a sync would deploy, as far as Argo CD will say without a write.
 *
 * @param revisions the commit of each source; none where Argo CD has not seen the source yet
 * @param deployed whether those commits are live already
 * @param compared the application as it will be saved, with the status of its sources; empty where that is not known
 */
@Restricted(NoExternalUse.class)
public record PredictedSync(List<String> revisions, boolean deployed, Optional<ApplicationState> compared) {
    public static PredictedSync at(List<String> revisions) {
        return new PredictedSync(revisions, false, Optional.empty());
    }

    /** @param live a missing node for an application that is to be created */
    public static PredictedSync of(ApplicationId id, JsonNode live, JsonNode desired, ArgoCdClient client) {
        if (!sameReferences(live, desired.path("spec"))) {
            return fromSpec(desired);
        }
        try {
            ApplicationState state = ApplicationRefresh.upToDateWithRetries(id, client);
            PredictedSync prediction = of(state);
            ObjectNode saved = state.application().<ObjectNode>deepCopy().set("spec", desired.path("spec"));
            return new PredictedSync(
                    prediction.revisions,
                    prediction.deployed,
                    prediction
                            .compared
                            .filter(known -> sameManifests(state.application(), desired))
                            .map(known -> new ApplicationState(saved)));
        } catch (Hydration.Failed e) {
            // This run may be about to fix that.
            return at(List.of());
        }
    }

    /** Without asking Argo CD, only the commits that the spec itself names are known. */
    public static PredictedSync fromSpec(JsonNode desired) {
        List<String> targets = new ApplicationState(desired).targetRevisions();
        return at(targets.stream().allMatch(Revisions::isCommit) ? targets : List.of());
    }

    /** For the spec as it is, from a status that was refreshed just now. */
    public static PredictedSync of(ApplicationState state) {
        if (!state.errors().isEmpty()) {
            return at(List.of());
        }
        boolean deployed =
                state.current() && state.synced() && !state.operation().busy() && state.deployed(state.revisions());
        return new PredictedSync(state.revisions(), deployed, Optional.of(state));
    }

    /** Whether the commits that Argo CD finds for a live application are those of this spec too. */
    public static boolean sameReferences(JsonNode live, JsonNode spec) {
        return !live.isMissingNode() && references(live.path("spec")).equals(references(spec));
    }

    /** Whether two forms of an application render the same resources from one commit. */
    public static boolean sameManifests(JsonNode live, JsonNode desired) {
        return sameReferences(live, desired.path("spec"))
                && new ApplicationState(live).sources().equals(new ApplicationState(desired).sources())
                && SpecNormalizer.withoutZeros(live.at("/spec/destination"))
                        .equals(SpecNormalizer.withoutZeros(desired.at("/spec/destination")));
    }

    /** A hydrator makes another commit whenever its settings change. */
    private static List<Object> references(JsonNode spec) {
        Stream<String> named = ApplicationState.sources(spec).stream()
                .flatMap(source ->
                        Stream.of("/repoURL", "/chart", "/targetRevision").map(field -> Json.text(source, field)));
        return List.of(named.toList(), SpecNormalizer.withoutZeros(spec.path("sourceHydrator")));
    }

    /** Adds the commit to a change, and the sync if there is to be one. */
    public Change describe(Change change, boolean sync) {
        Change located = change.withRevision(Revisions.joined(revisions));
        if (!sync) {
            return located;
        }
        List<String> notes = revisions.isEmpty()
                ? List.of("It will be synced to the commit that its targetRevision names at that moment.")
                : change.action() != Change.Action.NONE ? List.of("It will be synced.") : List.of();
        return (change.action() == Change.Action.NONE ? located.withAction(Change.Action.SYNC) : located)
                .withNotes(notes);
    }
}
