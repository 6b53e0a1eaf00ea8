package io.jenkins.plugins.gitopsapply.promote.argocd;

import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import java.util.List;
import java.util.function.Predicate;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A failed hook leaves an application Synced, also at each later commit that renders nothing new, and no sync follows. */
@Restricted(NoExternalUse.class)
public final class FailedRelease {
    private FailedRelease() {}

    /**
     * Whether what is live is the work of a sync that failed. One that did not reach PostSync
     * may have applied nothing and been reverted, so it counts only if it was to bring the awaited commit.
     *
     * @param hasCommit whether these revisions of the sources have the awaited commit
     */
    public static boolean isLive(ApplicationState state, Predicate<List<String>> hasCommit) {
        return state.failedInPostSync()
                || (state.syncedDespiteFailure()
                        && hasCommit.test(state.operation().revisions())
                        && !hasCommit.test(state.lastDeployed()));
    }
}
