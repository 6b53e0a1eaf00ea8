package io.jenkins.plugins.gitopsapply.argocd.kind;

import io.jenkins.plugins.gitopsapply.Failure;
import java.io.Serializable;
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
        if (switches.contains(Switch.SYNC_PRUNE) && !switches.contains(Switch.SYNC)) {
            throw new Failure("Pruning during a sync was asked for, but no sync.", "Ask for a sync too.");
        }
    }

    /** The switches that are on. */
    public static Set<Switch> on(Map<Switch, Boolean> positions) {
        return positions.entrySet().stream()
                .filter(Map.Entry::getValue)
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    public boolean has(Switch which) {
        return switches.contains(which);
    }

    public enum Switch {
        /** Take an object over even where that removes fields or another writer holds it. */
        ADOPT,
        /** Do not have Argo CD render an Application's source before it saves it. */
        SKIP_VALIDATION,
        SYNC,
        SYNC_PRUNE,
        WAIT
    }
}
