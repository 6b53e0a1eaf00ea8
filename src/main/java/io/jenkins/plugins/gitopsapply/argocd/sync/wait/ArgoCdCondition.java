package io.jenkins.plugins.gitopsapply.argocd.sync.wait;

import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.util.List;

/** A condition on one of Argo CD's objects. */
interface ArgoCdCondition extends WaitCondition {
    Subject subject();

    PollResult poll(ArgoCdClient client);

    @Override
    default List<Subject> subjects() {
        return List.of(subject());
    }

    @Override
    default PollResult poll(PollContext context) {
        return poll(context.client(ArgoCdClient.class));
    }
}
