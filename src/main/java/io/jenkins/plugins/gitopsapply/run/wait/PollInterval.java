package io.jenkins.plugins.gitopsapply.run.wait;

import java.time.Duration;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** How soon a condition wants its next poll. Between these bounds, the pause grows while nothing changes. */
@Restricted(NoExternalUse.class)
public record PollInterval(long shortestMillis, long longestMillis) {
    /** For what a controller does by itself. */
    public static final PollInterval FOR_CONTROLLER = new PollInterval(50, 2_000);

    /** For what waits until a person acts. */
    public static final PollInterval FOR_PERSON = new PollInterval(50, 15_000);

    /** After errors in a wait that has a {@link TimeLimit}. It may go on for days, and failed logins can lock an account. */
    public static final PollInterval AFTER_ERRORS = new PollInterval(2_000, 300_000);

    /** For polling both. The shortest pauses add up, since each object costs the server a read in every poll. */
    PollInterval and(PollInterval other) {
        return new PollInterval(shortestMillis + other.shortestMillis, Math.min(longestMillis, other.longestMillis));
    }

    public Duration limit(Duration pause) {
        return Duration.ofMillis(Math.min(longestMillis, Math.max(shortestMillis, pause.toMillis())));
    }
}
