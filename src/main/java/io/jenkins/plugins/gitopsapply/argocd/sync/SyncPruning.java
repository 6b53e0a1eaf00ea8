package io.jenkins.plugins.gitopsapply.argocd.sync;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.ShortList;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * What a sync does with the resources that have left an Application's source. Pruning that it inherits from
 * {@code syncPolicy.automated} is subject to auto-sync's checks, which Argo CD does not apply to a manual sync.
 *
 * @param state compared just now
 * @param asked whether the user asked for pruning
 */
@Restricted(NoExternalUse.class)
public record SyncPruning(ApplicationState state, boolean asked, Supplier<SyncWindows> windows) {
    public static final String HOW = "sync with " + argument("syncPrune");
    public static final String EMPTIED =
            "has no manifests left in its source, and syncPolicy.automated.allowEmpty is not set, so these resources are not pruned";
    public static final String EMPTIED_REMEDY =
            "Check the commit and the path. To delete them all, set allowEmpty, or " + HOW + ".";

    private static final String NEVER = "Prune=false";
    private static final int MOST_NAMED = 20;

    public boolean refused() {
        return !asked && state.guardedAgainstEmptying();
    }

    /** It inherits only where it has seen something to prune, so that a commit which it has not seen cannot empty it. */
    public boolean prunes() {
        return asked
                || (state.prunesAutomatically()
                        && !state.needingPrune().isEmpty()
                        && !refused()
                        && windows.get().blocking(false).isEmpty());
    }

    /** For a plan. */
    List<String> notes(ApplicationId id, SyncParameters parameters, ServerInfo server, ArgoCdClient client) {
        List<JsonNode> leftovers = state.leftovers().filter(parameters::selects).toList();
        boolean prunes = !leftovers.isEmpty() && prunes();
        Map<ResourceId, JsonNode> live = prunes && !client.core() ? live(id, client) : Map.of();
        SyncOptions options = SyncOptions.of(state.application(), parameters, server);
        UnaryOperator<JsonNode> object =
                resource -> live.getOrDefault(ResourceId.of(resource), MissingNode.getInstance());
        var notes = new ArrayList<String>();
        if (prunes
                && state.emptied()
                && parameters.resources().isEmpty()
                && leftovers.stream()
                        .map(object)
                        .allMatch(resource -> options.reason(NEVER, resource).isEmpty())) {
            notes.add("Nothing will be left: its source has no manifests.");
        }
        notes.addAll(ShortList.asLines(
                leftovers,
                MOST_NAMED,
                resource -> ApplicationState.name(resource) + " is no longer in the source"
                        + (prunes ? outcome(object.apply(resource), options, client) : ".")));
        return notes;
    }

    private static String outcome(JsonNode resource, SyncOptions options, ArgoCdClient client) {
        return options.reason(NEVER, resource)
                .map(reason -> ", and stays: " + reason + ".")
                .or(() -> options.reason("Prune=confirm", resource)
                        .map(reason -> ", and will be pruned once someone confirms that in Argo CD: " + reason + "."))
                .orElse(client.core() ? ", and will be pruned unless it has Prune=false." : ", and will be pruned.");
    }

    private static Map<ResourceId, JsonNode> live(ApplicationId id, ArgoCdClient client) {
        JsonNode answer =
                client.get("read the resources of " + id.subject(), id.route().below("managed-resources"));
        return Json.items(answer.path("items"))
                .collect(Collectors.toMap(
                        ResourceId::of, item -> Json.parse(Json.text(item, "/liveState")), (first, second) -> first));
    }
}
