package io.jenkins.plugins.gitopsapply.promote;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.host.request.MergeOptions;
import io.jenkins.plugins.gitopsapply.net.Durations;
import io.jenkins.plugins.gitopsapply.promote.repository.BuildIdentity;
import io.jenkins.plugins.gitopsapply.promote.wait.Checks;
import io.jenkins.plugins.gitopsapply.run.wait.OnFailure;
import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * How a promotion is committed and followed.
 *
 * @param message in place of the commit's own description
 * @param healthyFor zero for no such time
 * @param waits whether it waits until the change is live
 * @param pullRequest null to push to the branch itself
 * @param syncPrune whether the run's own sync deletes the resources that are no longer in the source
 */
@Restricted(NoExternalUse.class)
public record PromoteOptions(
        @Nullable String message,
        boolean waits,
        Duration healthyFor,
        boolean revertOnFailure,
        boolean syncPrune,
        Checks checks,
        @Nullable BuildIdentity build,
        @Nullable MergeOptions pullRequest)
        implements Serializable {

    public PromoteOptions {
        String turnsOff = argument(waits ? "merge" : "wait");
        waits = waits && (pullRequest == null || pullRequest.waitsForMerge());
        if (!waits && (revertOnFailure || syncPrune || !healthyFor.isZero() || checks != Checks.NONE)) {
            String needs = revertOnFailure
                    ? argument("revertOnFailure")
                    : syncPrune
                            ? argument("syncPrune")
                            : healthyFor.isZero() ? "A block of checks" : argument("healthyFor");
            throw Failure.invalid(
                    needs + " needs the run to wait, but " + turnsOff + " turns that off.", "Remove one of them.");
        }
    }

    /** A revert has the last third of the timeout. */
    void checkFitsIn(Duration timeout) {
        Duration available = revertOnFailure ? OnFailure.timeForAttempt(timeout) : timeout;
        if (healthyFor.compareTo(available) >= 0) {
            throw Failure.invalid(
                    argument("healthyFor") + " (" + Durations.format(healthyFor) + ") must be less than "
                            + (revertOnFailure ? "two thirds of " : "") + argument("timeout") + " ("
                            + Durations.format(timeout) + ").",
                    "Raise " + argument("timeout")
                            + (revertOnFailure ? ": its last third is kept for the revert." : "."));
        }
    }
}
