package io.jenkins.plugins.gitopsapply.run.wait;

import java.time.Duration;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * How long a condition that waits for a person may take. The run's timeout does not cover that time, and starts again
 * afterwards.
 *
 * @param argument the Pipeline name of the argument that sets it
 */
@Restricted(NoExternalUse.class)
public record TimeLimit(String argument, long millis) {
    /** The cleanup after such a wait may take this long, since nobody watches what it leaves behind. */
    public static final Duration CLEANUP_TIME = Duration.ofSeconds(10);

    public Duration length() {
        return Duration.ofMillis(millis);
    }
}
