package io.jenkins.plugins.gitopsapply.argocd.kind;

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
            throw new Failure("Terminating the sync was asked for, but no sync.", "Ask for a sync too.");
        }
        if (switches.contains(Switch.ROLLBACK_ON_FAILURE)
                && Collections.disjoint(switches, Set.of(Switch.SYNC, Switch.WAIT))) {
            throw new Failure(
                    "A rollback on failure was asked for, but nothing that could fail.",
                    "Ask for a sync or a wait too.");
        }
        if (switches.containsAll(Set.of(Switch.ROLLBACK_ON_FAILURE, Switch.WAIT_FOR_CHILDREN))) {
            throw new Failure("A rollback on failure cannot go with a wait for children.", "Leave one of them out.");
        }
        if (switches.contains(Switch.MERGE) && owner != null) {
            throw new Failure("A merge declares only part of an object, so it cannot own it.", "Leave the owner out.");
        }
        if (owner == null ? switches.contains(Switch.PRUNE) : owner.isBlank()) {
            throw new Failure(
                    "The owner is missing or blank.", "Name one: pruning deletes only what that owner applied.");
        }
        if (switches.contains(Switch.RELEASE_OWNERSHIP) && (owner == null || switches.contains(Switch.PRUNE))) {
            throw new Failure(
                    "releaseOwnership (--release-ownership) needs owner, and cannot go with prune.",
                    "Name the owner that holds the objects now, and give only those to release.");
        }
        if (maxDeletes < 0) {
            throw new Failure("The most that pruning may delete is negative.", "Give 0 or more.");
        }
        if (switches.contains(Switch.SYNC_PRUNE) && !switches.contains(Switch.SYNC)) {
            throw new Failure("Pruning during a sync was asked for, but no sync.", "Ask for a sync too.");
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
