package io.jenkins.plugins.gitopsapply.promote.argocd;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.sync.ApplicationState;
import io.jenkins.plugins.gitopsapply.argocd.sync.OperationState;
import java.util.List;
import java.util.function.Predicate;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A failed hook leaves an application Synced, also at each later commit that renders nothing new, and no sync follows. */
@Restricted(NoExternalUse.class)
public final class FailedRelease {
    private FailedRelease() {}

    /**
     * Whether what is live is the work of a sync that failed. One that came as far as PostSync has applied everything. Any
     * other may have applied nothing and been reverted, so it counts only if it was to bring the awaited commit.
     *
     * @param hasCommit whether these revisions of the sources have the awaited commit
     */
    public static boolean isLive(ApplicationState state, Predicate<List<String>> hasCommit) {
        OperationState last = state.operation();
        if (!state.synced() || !last.failed() || !last.covers(state.sources(), last.revisions())) {
            return false;
        }
        return Json.items(last.state().at("/syncResult/resources"))
                        .anyMatch(result -> Json.text(result, "/syncPhase").equals("PostSync"))
                || (hasCommit.test(last.revisions()) && !hasCommit.test(state.lastDeployed()));
    }
}
