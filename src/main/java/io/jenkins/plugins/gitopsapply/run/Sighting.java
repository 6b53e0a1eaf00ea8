package io.jenkins.plugins.gitopsapply.run;

import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.net.Retry;
import io.jenkins.plugins.gitopsapply.plan.Secrets;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of trying to look, in a form that can come back from an agent.
 *
 * @param trouble why there is no look
 * @param fatal whether that trouble ends the run
 */
public record Sighting(@Nullable Look look, @Nullable Explanation trouble, boolean fatal) {
    /** No look, because this was thrown. */
    public static Sighting of(RuntimeException thrown, Secrets secrets) {
        return new Sighting(null, Explanation.of(thrown).map(secrets::mask), !Retry.isInconclusive(thrown));
    }

    /** No look, for a reason that may pass. */
    public static Sighting hindered(Explanation trouble) {
        return new Sighting(null, trouble, false);
    }
}
