package io.jenkins.plugins.gitopsapply.argocd.kind.applicationset;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdAnnotations;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplicationFinder;
import io.jenkins.plugins.gitopsapply.argocd.kind.DeclaredObject;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.kind.ownership.OwnershipRecord;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.argocd.sync.SpecFingerprint;
import io.jenkins.plugins.gitopsapply.argocd.sync.wait.GenerationWait;
import io.jenkins.plugins.gitopsapply.argocd.write.GuardedWrite;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Saves one ApplicationSet, and has the run wait for its controller. */
@Restricted(NoExternalUse.class)
public record ApplicationSetWriter(DeclaredObject declared) {
    /**
     * A copy with the refresh annotation. A set has no observed generation, so only the removal of that annotation tells a
     * wait, in this run or a later one, that the controller is done. A new value triggers a controller that has not removed the last.
     */
    public static ObjectNode refreshing(ObjectNode set) {
        ObjectNode copy = set.deepCopy();
        copy.withObject("/metadata/annotations")
                .put(ArgoCdAnnotations.SET_REFRESH, Instant.now().toString());
        return copy;
    }

    /** Argo CD merges a set's labels and annotations, so one that is no longer declared can only be dropped from the record. */
    JsonNode withoutDroppedKeysOnRecord(JsonNode live) {
        JsonNode copy = live.deepCopy();
        OwnershipRecord.recordedOn(live).ifPresent(recorded -> {
            if (copy.at("/metadata/annotations") instanceof ObjectNode annotations) {
                annotations.put(
                        OwnershipRecord.ANNOTATION,
                        recorded.withKeysOnlyOf(declared.ownership()).text());
            }
        });
        return copy;
    }

    /** @param refresh whether to write even a set that is as declared */
    void save(DeclaredObject.Draft planned, boolean refresh) {
        PlanningContext planning = declared.planning();
        JsonNode saved = planning.context()
                .retry()
                .call(() -> planned.live().isMissingNode()
                                && ApplicationSetKind.read(declared).isMissingNode()
                        ? create(planned.object())
                        : update(planned, refresh));
        await(planned.live(), saved);
    }

    private JsonNode create(ObjectNode set) {
        JsonNode saved = declared.planning()
                .client()
                .send("create " + declared.subject(), "POST", ApiRoute.to("applicationsets"), refreshing(set));
        declared.verify(set, saved);
        return saved;
    }

    /** Returns the set as it is declared, and as Argo CD has it. */
    private JsonNode update(DeclaredObject.Draft planned, boolean refresh) {
        var read = new AtomicReference<JsonNode>(planned.live());
        Optional<GuardedWrite.Result> saved = GuardedWrite.apply(
                ApplicationSetKind.store(declared), declared.planning().client(), live -> {
                    read.set(live);
                    return Optional.of(declared.redraft(planned, withoutDroppedKeysOnRecord(live)))
                            .filter(draft -> draft.needsWrite() || refresh)
                            .map(draft -> refreshing(draft.object()));
                });
        saved.ifPresent(write -> declared.verify(write.sent(), write.saved()));
        return saved.map(GuardedWrite.Result::settled).orElseGet(read::get);
    }

    /** Adds the wait, if one is wanted. */
    void await(JsonNode before, JsonNode saved) {
        PlanningContext planning = declared.planning();
        if (planning.settings().has(DeployOption.WAIT)) {
            SpecFingerprint spec = SpecFingerprint.of(
                    saved,
                    ApplicationFinder.secretPaths(saved),
                    planning.settings().ignore());
            planning.waits()
                    .add(GenerationWait.after(
                            declared.subject(), ApplicationSetKind.route(declared.subject()), before, saved, spec));
        }
    }
}
