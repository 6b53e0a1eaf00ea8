package io.jenkins.plugins.gitopsapply.argocd.sync;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import java.io.Serializable;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * How applications are synced and waited for, in every step and command that does so.
 *
 * @param retry null to leave that to each application
 */
@Restricted(NoExternalUse.class)
public record DeployOptions(
        Set<DeployOption> options, @Nullable SyncRetry retry) implements Serializable {
    public static final DeployOptions NONE = new DeployOptions(Set.of());

    public DeployOptions {
        options = Set.copyOf(options);
        if (options.contains(DeployOption.TERMINATE) && !options.contains(DeployOption.SYNC)) {
            throw Failure.invalid(
                    argument("terminate") + " needs " + argument("sync")
                            + ": it ends only a sync that this run started.",
                    "Add " + argument("sync") + ", or remove " + argument("terminate") + ".");
        }
        if (options.contains(DeployOption.ROLLBACK_ON_FAILURE)
                && Collections.disjoint(options, Set.of(DeployOption.SYNC, DeployOption.WAIT))) {
            throw Failure.invalid(
                    argument("rollbackOnFailure") + " needs " + argument("sync") + " or " + argument("wait")
                            + ": without them, the run cannot see a failure.",
                    "Add one of them.");
        }
        if (options.containsAll(Set.of(DeployOption.ROLLBACK_ON_FAILURE, DeployOption.WAIT_FOR_CHILDREN))) {
            throw Failure.invalid(
                    argument("rollbackOnFailure") + " cannot be used with " + argument("waitForChildren") + ".",
                    "Remove one of them.");
        }
        if (!options.contains(DeployOption.SYNC)) {
            refuseWithoutSync(options.contains(DeployOption.SYNC_PRUNE), argument("syncPrune"));
            refuseWithoutSync(options.contains(DeployOption.SYNC_FORCE), argument("syncForce"));
            refuseWithoutSync(options.contains(DeployOption.SYNC_REPLACE), argument("syncReplace"));
            refuseWithoutSync(options.contains(DeployOption.SYNC_APPLY_ONLY), argument("syncApplyOnly"));
            refuseWithoutSync(retry != null, argument("retryLimit"));
        }
    }

    public DeployOptions(Set<DeployOption> options) {
        this(options, null);
    }

    private static void refuseWithoutSync(boolean given, String name) {
        if (given) {
            throw Failure.invalid(
                    name + " needs " + argument("sync") + ".", "Add " + argument("sync") + ", or remove " + name + ".");
        }
    }

    /** From the position of each switch that a front end has. */
    public static DeployOptions of(Map<DeployOption, Boolean> switches, @Nullable SyncRetry retry) {
        return new DeployOptions(
                switches.entrySet().stream()
                        .filter(Map.Entry::getValue)
                        .map(Map.Entry::getKey)
                        .collect(Collectors.toSet()),
                retry);
    }

    public boolean has(DeployOption option) {
        return options.contains(option)
                || (option == DeployOption.WAIT && options.contains(DeployOption.WAIT_FOR_CHILDREN));
    }

    /** These parameters, with what the options say of every sync. */
    public SyncParameters addTo(SyncParameters parameters) {
        return new SyncParameters(
                        parameters.revision(), parameters.options(), parameters.resources(), parameters.traits(), retry)
                .with(SyncParameters.Trait.TERMINATE, has(DeployOption.TERMINATE))
                .with(SyncParameters.Trait.FORCE, has(DeployOption.SYNC_FORCE))
                .with(SyncParameters.Trait.REPLACE, has(DeployOption.SYNC_REPLACE))
                .with(SyncParameters.Trait.APPLY_ONLY, has(DeployOption.SYNC_APPLY_ONLY));
    }
}
