package io.jenkins.plugins.gitopsapply.argocd.kind;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.preview.PreviewedChanges;
import java.io.Serializable;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How manifests are to be applied.
 *
 * @param cascade whether deleting an Application deletes its workloads; null follows its finalizer
 * @param owner the name under which objects are held, so that another owner does not take them by accident
 * @param maxDeletes the most objects that pruning may delete
 */
public record ApplyOptions(
        Set<Switch> switches,
        List<String> ignore,
        @Nullable Boolean cascade,
        @Nullable String owner,
        int maxDeletes) implements Serializable {
    public static final int DEFAULT_MAX_DELETES = 10;

    public ApplyOptions {
        switches = Set.copyOf(switches);
        ignore = List.copyOf(ignore);
        if (switches.contains(Switch.TERMINATE) && !switches.contains(Switch.SYNC)) {
            throw Failure.invalid(
                    argument("terminate") + " needs " + argument("sync")
                            + ": it ends only a sync that this run started.",
                    "Add " + argument("sync") + ", or remove " + argument("terminate") + ".");
        }
        if (switches.contains(Switch.ROLLBACK_ON_FAILURE)
                && Collections.disjoint(switches, Set.of(Switch.SYNC, Switch.WAIT))) {
            throw Failure.invalid(
                    argument("rollbackOnFailure") + " needs " + argument("sync") + " or " + argument("wait")
                            + ": without them, the run cannot see a failure.",
                    "Add one of them.");
        }
        if (switches.containsAll(Set.of(Switch.ROLLBACK_ON_FAILURE, Switch.WAIT_FOR_CHILDREN))) {
            throw Failure.invalid(
                    argument("rollbackOnFailure") + " cannot be used with " + argument("waitForChildren") + ".",
                    "Remove one of them.");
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
        if (switches.contains(Switch.SYNC_PRUNE) && !switches.contains(Switch.SYNC)) {
            throw Failure.invalid(
                    argument("syncPrune") + " needs " + argument("sync") + ".",
                    "Add " + argument("sync") + ", or remove " + argument("syncPrune") + ".");
        }
    }

    public ApplyOptions(Set<Switch> switches, List<String> ignore, @Nullable Boolean cascade, @Nullable String owner) {
        this(switches, ignore, cascade, owner, DEFAULT_MAX_DELETES);
    }

    /** The switches that are on. */
    public static Set<Switch> on(Map<Switch, Boolean> positions) {
        return positions.entrySet().stream()
                .filter(Map.Entry::getValue)
                .map(Map.Entry::getKey)
                .collect(Collectors.toCollection(HashSet::new));
    }

    public boolean has(Switch which) {
        return switches.contains(which) || (which == Switch.WAIT && switches.contains(Switch.WAIT_FOR_CHILDREN));
    }

    /** The preview that these switches ask for. */
    public static PreviewedChanges.Mode preview(Set<Switch> switches) {
        return switches.contains(Switch.PREVIEW_BY_COPY)
                ? PreviewedChanges.Mode.BY_COPY
                : switches.contains(Switch.PREVIEW) ? PreviewedChanges.Mode.READ_ONLY : PreviewedChanges.Mode.NONE;
    }

    public enum Switch {
        /** Lay the given fields over a live Application. */
        MERGE,
        /** Show what a sync would do to the Kubernetes resources. */
        PREVIEW,
        /** A preview that may create temporary Applications, even in a plan. */
        PREVIEW_BY_COPY,
        /** Put the earlier source and commit back if the sync or the wait fails. */
        ROLLBACK_ON_FAILURE,
        /** End our sync if the deadline or an abort cuts the run short. */
        TERMINATE,
        /** Take an object over even where that removes fields or another writer holds it. */
        ADOPT,
        /** Delete the owner's objects that are no longer declared. */
        PRUNE,
        /** Leave the declared objects without the owner that holds them. */
        RELEASE_OWNERSHIP,
        /** Wait, and then also for the Applications that a set or a parent application makes. */
        WAIT_FOR_CHILDREN,
        /** Do not have Argo CD render an Application's source before it saves it. */
        SKIP_VALIDATION,
        SYNC,
        SYNC_PRUNE,
        WAIT
    }
}
