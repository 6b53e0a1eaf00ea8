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
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * What the kinds share while one plan is made and applied.
 *
 * @param connection empty where manifests are only checked, without a server
 * @param destroys whether the objects at hand are to be deleted
 * @param problems what forbids the apply
 * @param declared every object of the input
 * @param finalStates what this run makes of Applications, directly or not, and a missing node for each deleted object
 * @param waits gathers, during the apply, what is left to wait for
 */
@Restricted(NoExternalUse.class)
public record PlanningContext(
        RunContext context,
        Optional<ArgoCdClient> connection,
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
        ServerInfo server = client.connect();
        return of(client.context(), Optional.of(client), server, Schema.of(client, server), settings, problems);
    }

    /** For checks that need no server. They allow what any server might, such as applications in any namespace. */
    public static PlanningContext offline(
            RunContext context, Schema schema, String version, ApplyOptions settings, Problems problems) {
        return of(
                context,
                Optional.empty(),
                new ServerInfo("", "", version, "", "argocd", true, "", ""),
                schema,
                settings,
                problems);
    }

    private static PlanningContext of(
            RunContext context,
            Optional<ArgoCdClient> connection,
            ServerInfo server,
            Schema schema,
            ApplyOptions settings,
            Problems problems) {
        return new PlanningContext(
                context,
                connection,
                server,
                schema,
                settings,
                context.options().action().destroys(),
                ignoreRules(settings, problems),
                problems,
                new HashSet<>(),
                new ConcurrentHashMap<>(),
                new ConcurrentLinkedQueue<>(),
                new DeployPlanner(),
                new PlannedObjects());
    }

    private static List<IgnoreRule> ignoreRules(ApplyOptions settings, Problems problems) {
        var rules = new ArrayList<IgnoreRule>();
        settings.ignore().forEach(path -> problems.collect(() -> rules.add(new IgnoreRule(path))));
        return rules;
    }

    public ArgoCdClient client() {
        return connection.orElseThrow();
    }

    public boolean isOffline() {
        return connection.isEmpty();
    }

    public PlanningContext deleting() {
        return new PlanningContext(
                context,
                connection,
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
