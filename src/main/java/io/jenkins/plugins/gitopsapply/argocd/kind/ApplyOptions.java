package io.jenkins.plugins.gitopsapply.argocd.kind;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOptions;
import java.io.Serializable;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * How manifests are to be applied.
 *
 * @param cascade whether deleting an Application deletes its workloads; null follows its finalizer
 * @param owner the name that is recorded on the objects, so that another owner does not take them by accident
 * @param maxDeletes the most objects that pruning may delete
 * @param rename the new name of each Application that pruning is to delete without its resources
 */
@Restricted(NoExternalUse.class)
public record ApplyOptions(
        Set<Switch> switches,
        DeployOptions deploy,
        List<String> ignore,
        @Nullable Boolean cascade,
        @Nullable String owner,
        int maxDeletes,
        Map<String, String> rename)
        implements Serializable {
    public static final int DEFAULT_MAX_DELETES = 10;

    public ApplyOptions {
        switches = Set.copyOf(switches);
        ignore = List.copyOf(ignore);
        rename = Map.copyOf(rename);
        if (!rename.isEmpty() && !switches.contains(Switch.PRUNE)) {
            throw Failure.invalid(
                    argument("rename") + " needs " + argument("prune") + ", which deletes the old application.",
                    "Add " + argument("prune") + " and " + argument("owner") + ".");
        }
        if (switches.contains(Switch.MERGE) && owner != null) {
            throw Failure.invalid(
                    argument("owner") + " cannot be used with " + argument("merge")
                            + ": a merge declares only part of an object.",
                    "Remove " + argument("owner") + ".");
        }
        if (owner == null && switches.contains(Switch.PRUNE)) {
            throw Failure.invalid(
                    argument("prune") + " needs " + argument("owner") + ": only that owner's objects are deleted.",
                    "Add " + argument("owner") + ".");
        }
        if (owner != null && owner.isBlank()) {
            throw Failure.invalid(argument("owner") + " is blank.", "Check where its value comes from.");
        }
        if (switches.contains(Switch.RELEASE_OWNERSHIP) && (owner == null || switches.contains(Switch.PRUNE))) {
            throw Failure.invalid(
                    argument("releaseOwnership") + " needs " + argument("owner") + ", and cannot be used with "
                            + argument("prune") + ".",
                    "Name the current owner, and pass only the manifests of the objects to release.");
        }
        if (maxDeletes < 0) {
            throw Failure.invalid(
                    argument("maxDeletes") + " must be 0 or greater, but is " + maxDeletes + ".",
                    "Set it to the most objects that pruning may delete.");
        }
    }

    public ApplyOptions(
            Set<Switch> switches,
            DeployOptions deploy,
            List<String> ignore,
            @Nullable Boolean cascade,
            @Nullable String owner,
            int maxDeletes) {
        this(switches, deploy, ignore, cascade, owner, maxDeletes, Map.of());
    }

    public ApplyOptions(Set<Switch> switches, DeployOptions deploy, List<String> ignore, @Nullable Boolean cascade) {
        this(switches, deploy, ignore, cascade, null, DEFAULT_MAX_DELETES);
    }

    /** The switches that are on. */
    public static Set<Switch> on(Map<Switch, Boolean> positions) {
        return positions.entrySet().stream()
                .filter(Map.Entry::getValue)
                .map(Map.Entry::getKey)
                .collect(Collectors.toCollection(HashSet::new));
    }

    public boolean has(Switch which) {
        return switches.contains(which);
    }

    public boolean has(DeployOption option) {
        return deploy.has(option);
    }

    public enum Switch {
        /** Merge the given fields into a live Application. */
        MERGE,
        /** Take an object over even where that removes fields or it belongs to another owner. */
        ADOPT,
        /** Delete the owner's objects that are no longer declared. */
        PRUNE,
        /** Remove the owner from the declared objects. */
        RELEASE_OWNERSHIP,
        /** Do not have Argo CD render an Application's source before it saves it. */
        SKIP_VALIDATION,
        /** Refuse a plan that has warnings. */
        STRICT
    }
}
