package io.jenkins.plugins.gitopsapply.argocd.preview;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApplicationId;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdAnnotations;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.sync.ResourceId;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncOptions;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Comparison;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.masking.Redaction;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * One resource as it is, and as a sync would leave it. A side on which it does not exist is a missing node.
 *
 * @param target its manifest, from which {@code predicted} was made
 */
record RenderedResource(ResourceId id, JsonNode live, JsonNode target, JsonNode predicted) {
    private static final List<String> BOOKKEEPING = List.of(Redaction.LAST_APPLIED, ArgoCdAnnotations.TRACKING);

    /**
     * The controller's last comparison, which honours ignoreDifferences.
     *
     * @param edit changes the JSON text of each state
     */
    static List<RenderedResource> managedBy(
            ApplicationId application, ArgoCdClient client, UnaryOperator<String> edit) {
        JsonNode answer = client.get(
                "read the resources of " + application.subject(),
                application.route().below("managed-resources"));
        return Json.items(answer.path("items"))
                .filter(item -> !item.path("hook").asBoolean())
                .map(item -> of(item, edit))
                .toList();
    }

    private static RenderedResource of(JsonNode item, UnaryOperator<String> edit) {
        Function<String, JsonNode> state = key -> withoutServerFields(Json.parse(edit.apply(Json.text(item, key))));
        JsonNode target = state.apply("/targetState");
        JsonNode live = state.apply("/normalizedLiveState");
        JsonNode predicted = item.path("modified").asBoolean() ? state.apply("/predictedLiveState") : live;
        return new RenderedResource(
                ResourceId.of(item), live, target, target.isMissingNode() || live.isMissingNode() ? target : predicted);
    }

    /** A resource without what Kubernetes and Argo CD keep on it for themselves. */
    static JsonNode withoutServerFields(JsonNode resource) {
        if (!(resource instanceof ObjectNode object)) {
            return MissingNode.getInstance();
        }
        ObjectNode withoutServerFields = object.deepCopy().without("status");
        ObjectNode metadata = withoutServerFields
                .withObjectProperty("metadata")
                .retain("name", "labels", "annotations", "finalizers");
        if (metadata.path("annotations") instanceof ObjectNode annotations) {
            annotations.remove(BOOKKEEPING);
        }
        metadata.properties()
                .removeIf(field ->
                        !field.getValue().isTextual() && field.getValue().isEmpty());
        return withoutServerFields;
    }

    RenderedResource dropped() {
        return new RenderedResource(id, live, MissingNode.getInstance(), MissingNode.getInstance());
    }

    boolean differs() {
        return !live.equals(predicted);
    }

    Change change(Secrets secrets, boolean prune, SyncOptions options) {
        var subject = new Subject(id.kind(), id.name(), id.namespace().isEmpty() ? null : id.namespace());
        Optional<String> spared = options.reason("Prune=false", live).filter(reason -> predicted.isMissingNode());
        if (spared.isPresent()) {
            return Change.of(subject, Change.Action.NONE, Comparison.SAME)
                    .withNotes(List.of("It is no longer in the source, and stays: " + spared.get() + "."));
        }
        Comparison comparison = Comparison.of(live, predicted, secrets, Set.of());
        if (predicted.isMissingNode()) {
            return Change.of(subject, Change.Action.DELETE, comparison)
                    .withNotes(prune ? List.of() : List.of("Only a sync with pruning deletes it."));
        }
        return Change.of(subject, live.isMissingNode() ? Change.Action.CREATE : Change.Action.UPDATE, comparison);
    }
}
