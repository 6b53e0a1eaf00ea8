package io.jenkins.plugins.gitopsapply.run;

import java.io.Serializable;

/** Work for the machine where a run executes. Its result may come back as JSON, which the controller need not trust. */
@FunctionalInterface
public interface AgentTask<T> extends Serializable {
    T run(RunContext context);
}
