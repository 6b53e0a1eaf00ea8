package io.jenkins.plugins.gitopsapply.host.request;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNullElse;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.net.Durations;
import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** What a run does once its pull request is open. */
@Restricted(NoExternalUse.class)
public record MergeOptions(MergeMode mode, long timeoutMillis) implements Serializable {
    /** Seven days. */
    public static final String DEFAULT_TIMEOUT = "168h";

    /**
     * Reads the arguments {@code pullRequest}, {@code merge} and {@code mergeTimeout}.
     *
     * @param waits a run that does not wait for its change does not wait for the merge either, unless told to
     * @return null for a run that opens no pull request
     */
    public static @Nullable MergeOptions parse(
            boolean pullRequest, @Nullable String merge, @Nullable String mergeTimeout, boolean waits) {
        if (!pullRequest) {
            if (merge != null || mergeTimeout != null) {
                String given = argument(merge != null ? "merge" : "mergeTimeout");
                throw Failure.invalid(
                        given + " needs " + argument("pullRequest") + ".", "Remove " + given + ", or add that.");
            }
            return null;
        }
        MergeMode mode = merge != null ? MergeMode.parse(merge) : waits ? MergeMode.WAIT : MergeMode.NO;
        if (mode == MergeMode.NO && mergeTimeout != null) {
            throw Failure.invalid(
                    argument("mergeTimeout") + " has no effect, since this run does not wait for the merge.",
                    "Remove it, or set " + argument("merge") + " to wait or auto.");
        }
        Duration timeout =
                Durations.require(argument("mergeTimeout"), requireNonNullElse(mergeTimeout, DEFAULT_TIMEOUT));
        return new MergeOptions(mode, timeout.toMillis());
    }

    public boolean waitsForMerge() {
        return mode != MergeMode.NO;
    }
}
