package io.jenkins.plugins.gitopsapply.run;

import java.io.Serializable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Work for the machine where a run executes. Its result may come back as JSON, which the controller need not trust. */
@FunctionalInterface
@Restricted(NoExternalUse.class)
public interface AgentTask<T> extends Serializable {
    T run(RunContext context);
}
