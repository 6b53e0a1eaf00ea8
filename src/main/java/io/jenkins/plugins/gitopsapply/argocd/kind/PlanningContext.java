package io.jenkins.plugins.gitopsapply.argocd.kind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ServerInfo;
import io.jenkins.plugins.gitopsapply.argocd.kind.application.DeployPlanner;
import io.jenkins.plugins.gitopsapply.argocd.kind.prediction.PlannedObjects;
import io.jenkins.plugins.gitopsapply.argocd.schema.IgnoreRule;
import io.jenkins.plugins.gitopsapply.argocd.schema.Schema;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * What the kinds share while one plan is made and applied.
 *
 * @param destroys whether the objects at hand are to be deleted
 * @param problems what forbids the apply
 * @param declared every object of the input
 * @param finalStates what this run makes of Applications, directly or not, and a missing node for each deleted object
 * @param waits gathers, during the apply, what is left to wait for
 */
public record PlanningContext(
        ArgoCdClient client,
        ServerInfo server,
        Schema schema,
        ApplyOptions settings,
        boolean destroys,
        List<IgnoreRule> ignore,
        Problems problems,
        Set<Subject> declared,
        Map<Subject, JsonNode> finalStates,
        Queue<WaitCondition> waits,
        DeployPlanner deploys,
        PlannedObjects planned) {

    /** Connects to the server. */
    public static PlanningContext start(ArgoCdClient client, ApplyOptions settings, Problems problems) {
        var ignore = new ArrayList<IgnoreRule>();
        settings.ignore().forEach(path -> problems.collect(() -> ignore.add(new IgnoreRule(path))));
        ServerInfo server = client.connect();
        return new PlanningContext(
                client,
                server,
                Schema.of(client, server),
                settings,
                client.context().options().action().destroys(),
                ignore,
                problems,
                new HashSet<>(),
                new ConcurrentHashMap<>(),
                new ConcurrentLinkedQueue<>(),
                new DeployPlanner(),
                new PlannedObjects());
    }

    public RunContext context() {
        return client.context();
    }

    public PlanningContext deleting() {
        return new PlanningContext(
                client,
                server,
                schema,
                settings,
                true,
                ignore,
                problems,
                declared,
                finalStates,
                waits,
                deploys,
                planned);
    }

    /** Whether this run deletes an object, directly or not, as far as it has been planned. */
    public boolean deletes(Subject subject) {
        return MissingNode.getInstance().equals(finalStates.get(subject));
    }

    /** Whether the input has an object of one of these kinds. */
    public boolean declares(String... kinds) {
        return declared.stream().map(Subject::kind).anyMatch(List.of(kinds)::contains);
    }

    public boolean merges() {
        return settings.has(ApplyOptions.Switch.MERGE) && !destroys();
    }

    /** Whether only the approved plan may be applied. */
    public boolean strict() {
        return context().options().expectPlan() != null;
    }
}
