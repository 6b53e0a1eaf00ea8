package io.jenkins.plugins.gitopsapply.jenkins;

import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.io.Serializable;

/** A piece of work for the build's agent. Its result comes back as JSON, which the controller need not trust. */
@FunctionalInterface
public interface AgentTask extends Serializable {
    Object run(RunContext context);
}
