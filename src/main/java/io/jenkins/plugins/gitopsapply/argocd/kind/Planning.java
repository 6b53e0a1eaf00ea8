package io.jenkins.plugins.gitopsapply.argocd.kind;

import io.jenkins.plugins.gitopsapply.argocd.client.Client;
import io.jenkins.plugins.gitopsapply.argocd.client.Server;
import io.jenkins.plugins.gitopsapply.argocd.schema.IgnoreRule;
import io.jenkins.plugins.gitopsapply.argocd.schema.Schema;
import io.jenkins.plugins.gitopsapply.argocd.sync.Watch;
import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.run.Context;
import java.util.List;
import java.util.Queue;
import java.util.Set;

/**
 * What the kinds share while one plan is made and applied.
 *
 * @param problems what forbids the apply
 * @param declared every object of the input
 * @param watches gathers, during the apply, what is left to wait for
 */
public record Planning(
        Client client,
        Server server,
        Schema schema,
        Settings settings,
        List<IgnoreRule> ignore,
        Problems problems,
        Set<Subject> declared,
        Queue<Watch> watches) {

    public Context context() {
        return client.context();
    }

    public boolean destroys() {
        return context().options().action().destroys();
    }

    public boolean merges() {
        return settings.has(Settings.Switch.MERGE) && !destroys();
    }

    /** Whether only the approved plan may be applied. */
    boolean strict() {
        return context().options().expectPlan() != null;
    }
}
