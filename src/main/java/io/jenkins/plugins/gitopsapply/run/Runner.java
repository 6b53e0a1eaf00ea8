package io.jenkins.plugins.gitopsapply.run;

import java.time.Duration;
import java.util.Optional;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Where a run executes, and where its credentials come from. Each front end gives the {@link RunDriver} one. */
@Restricted(NoExternalUse.class)
public interface Runner {
    /** How long after the deadline or an abort {@link #call} may still wait for an answer. */
    Duration GRACE = Duration.ofMillis(1_200);

    /** The request, with its credentials as they are now. */
    Operation operation();

    /**
     * Blocks until the task is done. An interrupt is passed on to the task, and stays set on this thread.
     *
     * @throws Failure if the task's answer does not arrive; the task may have run all the same
     */
    <T> T call(RunContext context, Class<T> result, AgentTask<T> task);

    /** The name under which the run takes {@link ResourceLocks}; empty where no other run shares this JVM. */
    Optional<String> lockOwner();

    /** Whether {@link #operation} would notice that a credential has been replaced. */
    default boolean renewsCredentials() {
        return true;
    }

    /** Executes in this JVM. */
    record Local(Operation operation) implements Runner {
        @Override
        public <T> T call(RunContext context, Class<T> result, AgentTask<T> task) {
            return task.run(context);
        }

        @Override
        public boolean renewsCredentials() {
            return false;
        }

        @Override
        public Optional<String> lockOwner() {
            return Optional.empty();
        }
    }
}
