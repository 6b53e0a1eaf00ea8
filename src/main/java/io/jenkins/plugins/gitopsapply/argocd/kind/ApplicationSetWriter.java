package io.jenkins.plugins.gitopsapply.argocd.kind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.argocd.client.Marks;
import io.jenkins.plugins.gitopsapply.argocd.client.Route;
import io.jenkins.plugins.gitopsapply.argocd.sync.Generation;
import java.time.Instant;

/** Saves one ApplicationSet, and has the run wait for its controller. */
record ApplicationSetWriter(Declared declared) {
    /**
     * A copy that asks for a refresh. A set has no observed generation, so only the removal of that request tells a
     * wait, in this run or a later one, that the controller is done. A new value wakes one that has not removed the last.
     */
    static ObjectNode refreshing(ObjectNode set) {
        ObjectNode copy = set.deepCopy();
        copy.withObject("/metadata/annotations")
                .put(Marks.SET_REFRESH, Instant.now().toString());
        return copy;
    }

    /** Argo CD merges a set's labels and annotations, so one that is no longer declared can only be let go. */
    JsonNode withoutDroppedKeysOnRecord(JsonNode live) {
        JsonNode copy = live.deepCopy();
        Ownership.recordedOn(live).ifPresent(recorded -> {
            if (copy.at("/metadata/annotations") instanceof ObjectNode annotations) {
                annotations.put(
                        Ownership.ANNOTATION,
                        recorded.withKeysOnlyOf(declared.ownership()).text());
            }
        });
        return copy;
    }

    /** @param refresh whether to write even a set that is as declared */
    void save(Declared.Draft planned, boolean refresh) {
        Planning planning = declared.planning();
        planning.context().retry().run(() -> {
            JsonNode live = withoutDroppedKeysOnRecord(ApplicationSetKind.read(declared));
            Declared.Draft draft = declared.redraft(planned, live);
            if (draft.needsWrite() || refresh) {
                String attempt = (live.isObject() ? "update " : "create ") + declared.subject();
                Route route = Route.to("applicationsets").with("upsert", live.isObject());
                declared.verify(draft, planning.client().send(attempt, "POST", route, refreshing(draft.object())));
            }
            await(live);
        });
    }

    /** Adds the wait, if one is wanted. */
    void await(JsonNode before) {
        Planning planning = declared.planning();
        if (planning.settings().has(Settings.Switch.WAIT)) {
            planning.watches()
                    .add(Generation.after(declared.subject(), ApplicationSetKind.route(declared.subject()), before));
        }
    }
}
