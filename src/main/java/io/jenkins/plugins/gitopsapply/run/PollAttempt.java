package io.jenkins.plugins.gitopsapply.run;

import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.net.Retry;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of trying to look, in a form that can come back from an agent.
 *
 * @param trouble why there is no look
 * @param fatal whether that trouble ends the run
 */
public record PollAttempt(
        @Nullable PollResult look, @Nullable Explanation trouble, boolean fatal) {
    /** No look, because this was thrown. */
    public static PollAttempt of(RuntimeException thrown, Secrets secrets) {
        return new PollAttempt(null, Explanation.of(thrown).map(secrets::mask), !Retry.isInconclusive(thrown));
    }

    /** No look, for a reason that may pass. */
    public static PollAttempt hindered(Explanation trouble) {
        return new PollAttempt(null, trouble, false);
    }
}
