package io.jenkins.plugins.gitopsapply.argocd.kind;

import io.jenkins.plugins.gitopsapply.Failure;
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
 */
public record Settings(
        Set<Switch> switches,
        List<String> ignore,
        @Nullable Boolean cascade,
        @Nullable String owner) implements Serializable {
    public Settings {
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
        if (switches.contains(Switch.MERGE) && owner != null) {
            throw new Failure("A merge declares only part of an object, so it cannot own it.", "Leave the owner out.");
        }
        if (switches.contains(Switch.SYNC_PRUNE) && !switches.contains(Switch.SYNC)) {
            throw new Failure("Pruning during a sync was asked for, but no sync.", "Ask for a sync too.");
        }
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

    /** Whether these switches ask for a preview of either sort. */
    public static boolean previews(Set<Switch> switches) {
        return switches.contains(Switch.PREVIEW) || switches.contains(Switch.PREVIEW_BY_COPY);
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
        /** Do not have Argo CD render an Application's source before it saves it. */
        SKIP_VALIDATION,
        SYNC,
        SYNC_PRUNE,
        WAIT
    }
}
