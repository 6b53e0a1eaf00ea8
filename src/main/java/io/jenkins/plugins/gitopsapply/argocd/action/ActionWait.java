package io.jenkins.plugins.gitopsapply.argocd.action;

import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationRefresh;
import io.jenkins.plugins.gitopsapply.plan.Digest;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Waits for the result of an action on one resource.
 *
 * @param replicas what a scale asked for
 * @param lastRefreshMillis when Argo CD was last asked to compare the application, in epoch milliseconds
 */
@JsonTypeName("action")
@Restricted(NoExternalUse.class)
public record ActionWait(
        ActionTarget target,
        String action,
        String page,
        BeforeAction before,
        @Nullable Long replicas,
        long lastRefreshMillis)
        implements WaitCondition {
    static final String SCALE = "scale";

    static ActionWait start(ActionTarget target, ActionRequest request, String page, JsonNode live, ActionTree tree) {
        String replicas = request.parameters().getOrDefault("replicas", "");
        return new ActionWait(
                target,
                request.action(),
                page,
                BeforeAction.of(live, tree.children(target.resource())),
                request.action().equals(SCALE) && replicas.matches("\\d{1,9}") ? Long.valueOf(replicas) : null,
                System.currentTimeMillis());
    }

    /** Argo Rollouts writes the observed generation as text. */
    static boolean hasUnobservedSpec(JsonNode live) {
        long generation = live.at("/metadata/generation").asLong();
        return live.at("/status/observedGeneration").asLong(generation) < generation;
    }

    @Override
    public List<Subject> subjects() {
        return List.of(target.subject());
    }

    @Override
    public PollResult poll(PollContext context) {
        ArgoCdClient client = context.client(ArgoCdClient.class);
        JsonNode live = target.read(client);
        var evaluator = new ActionEvaluator(this, live, ActionTree.read(target.application(), client));
        long now = System.currentTimeMillis();
        if (!evaluator.needsRefresh(now - lastRefreshMillis >= ApplicationRefresh.MOST_IDLE_TIME.toMillis())) {
            return new PollResult(this, evaluator.progress());
        }
        ApplicationRefresh.once(target.application(), client);
        return new PollResult(
                new ActionWait(target, action, page, before, replicas, now),
                new ActionEvaluator(this, live, ActionTree.read(target.application(), client)).progress());
    }

    @Override
    public PollResult pollLast(PollContext context) {
        ArgoCdClient client = context.client(ArgoCdClient.class);
        JsonNode live = target.read(client);
        return new PollResult(
                this, new ActionEvaluator(this, live, ActionTree.read(target.application(), client)).progress());
    }

    /**
     * The resource before the action.
     *
     * @param metadata a fingerprint of its labels and annotations
     * @param status a fingerprint
     * @param podHash the version that a Rollout was rolling out; empty for other kinds
     * @param children their uids
     */
    public record BeforeAction(long generation, String metadata, String status, String podHash, List<String> children) {
        public BeforeAction {
            children = List.copyOf(children);
        }

        static BeforeAction of(JsonNode live, Stream<JsonNode> children) {
            ObjectNode metadata = live.path("metadata").deepCopy();
            return new BeforeAction(
                    live.at("/metadata/generation").asLong(),
                    Digest.fingerprint(metadata.retain("labels", "annotations")),
                    Digest.fingerprint(live.path("status")),
                    new ArgoRollout(live).podHash(),
                    children.map(child -> Json.text(child, "/uid")).toList());
        }

        /** Some actions ask a controller by an annotation. Only a change of the status shows that it has answered. */
        boolean hasUnansweredAnnotation(JsonNode live) {
            BeforeAction now = of(live, Stream.empty());
            return live.has("status")
                    && now.generation == generation
                    && !now.metadata.equals(metadata)
                    && now.status.equals(status);
        }
    }
}
