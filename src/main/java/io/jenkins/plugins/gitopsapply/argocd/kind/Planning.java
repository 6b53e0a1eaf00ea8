package io.jenkins.plugins.gitopsapply.argocd.kind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.jenkins.plugins.gitopsapply.argocd.client.Client;
import io.jenkins.plugins.gitopsapply.argocd.client.Server;
import io.jenkins.plugins.gitopsapply.argocd.schema.IgnoreRule;
import io.jenkins.plugins.gitopsapply.argocd.schema.Schema;
import io.jenkins.plugins.gitopsapply.argocd.sync.Watch;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.run.Context;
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
 * @param fates what this run makes of Applications, directly or not, and a missing node for each object that goes
 * @param watches gathers, during the apply, what is left to wait for
 */
public record Planning(
        Client client,
        Server server,
        Schema schema,
        Settings settings,
        boolean destroys,
        List<IgnoreRule> ignore,
        Problems problems,
        Set<Subject> declared,
        Map<Subject, JsonNode> fates,
        Queue<Watch> watches,
        DeployPlanner deploys) {

    /** Makes first contact. */
    public static Planning start(Client client, Settings settings, Problems problems) {
        var ignore = new ArrayList<IgnoreRule>();
        settings.ignore().forEach(path -> problems.collect(() -> ignore.add(new IgnoreRule(path))));
        Server server = client.connect();
        return new Planning(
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
                new DeployPlanner());
    }

    public Context context() {
        return client.context();
    }

    Planning deleting() {
        return new Planning(
                client, server, schema, settings, true, ignore, problems, declared, fates, watches, deploys);
    }

    /** Whether this run deletes an object, directly or not, as far as it has been planned. */
    boolean deletes(Subject subject) {
        return MissingNode.getInstance().equals(fates.get(subject));
    }

    /** Whether the input has an object of one of these kinds. */
    boolean declares(String... kinds) {
        return declared.stream().map(Subject::kind).anyMatch(List.of(kinds)::contains);
    }

    public boolean merges() {
        return settings.has(Settings.Switch.MERGE) && !destroys();
    }

    /** Whether only the approved plan may be applied. */
    boolean strict() {
        return context().options().expectPlan() != null;
    }
}
