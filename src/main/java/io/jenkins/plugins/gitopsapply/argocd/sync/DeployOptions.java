package io.jenkins.plugins.gitopsapply.argocd.sync;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import java.io.Serializable;
import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** How applications are synced and waited for, in every step and command that does so. */
public record DeployOptions(Set<DeployOption> options) implements Serializable {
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
        if (options.contains(DeployOption.SYNC_PRUNE) && !options.contains(DeployOption.SYNC)) {
            throw Failure.invalid(
                    argument("syncPrune") + " needs " + argument("sync") + ".",
                    "Add " + argument("sync") + ", or remove " + argument("syncPrune") + ".");
        }
    }

    /** From the position of each switch that a front end has. */
    public static DeployOptions of(Map<DeployOption, Boolean> switches) {
        return new DeployOptions(switches.entrySet().stream()
                .filter(Map.Entry::getValue)
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet()));
    }

    public boolean has(DeployOption option) {
        return options.contains(option)
                || (option == DeployOption.WAIT && options.contains(DeployOption.WAIT_FOR_CHILDREN));
    }
}
