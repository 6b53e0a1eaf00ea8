package io.jenkins.plugins.gitopsapply.cli;

import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOptions;
import io.jenkins.plugins.gitopsapply.argocd.sync.SyncRetry;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags about a sync that {@code apply}, {@code sync} and {@code rollback} share. */
abstract class DeployFlags {
    private static final String FORCE = "Delete and create again a resource that cannot be patched.";
    private static final String REPLACE = "Sync with kubectl replace in place of kubectl apply.";
    private static final String APPLY_ONLY = "Sync without running hooks.";

    @Option(names = "--preview", description = "Also show what a sync would do to the Kubernetes resources.")
    boolean preview;

    @Option(
            names = "--preview-by-copy",
            description = "As --preview, with temporary applications for what cannot be rendered read-only.")
    boolean previewByCopy;

    @Option(names = "--terminate", description = "End this run's sync if it times out or is interrupted.")
    boolean terminate;

    @Option(
            names = "--wait-for-children",
            description = "As --wait, and also for the applications that a set or a parent application makes.")
    boolean waitForChildren;

    @Option(
            names = "--retry-limit",
            paramLabel = "COUNT",
            description = "How often to repeat a sync that fails. Default: the application's syncPolicy.retry.")
    @Nullable
    Integer retryLimit;

    @Option(
            names = "--retry-backoff",
            paramLabel = "DURATION",
            description = "The pause before the first retry, which then doubles. Default: 5s.")
    @Nullable
    String retryBackoff;

    /** The switches that say how resources are applied. */
    abstract Map<DeployOption, Boolean> method();

    /** @param own the switches that only this command has, or that have another default in it */
    DeployOptions options(Map<DeployOption, Boolean> own) {
        var switches = new HashMap<>(own);
        switches.put(DeployOption.PREVIEW, preview);
        switches.put(DeployOption.PREVIEW_BY_COPY, previewByCopy);
        switches.put(DeployOption.TERMINATE, terminate);
        switches.put(DeployOption.WAIT_FOR_CHILDREN, waitForChildren);
        switches.putAll(method());
        return DeployOptions.of(switches, SyncRetry.of(retryLimit, retryBackoff));
    }

    /** For {@code sync} and {@code rollback}, with the names that the argocd program has. */
    static final class SelectionDeployFlags extends DeployFlags {
        @Option(names = "--force", description = FORCE)
        boolean force;

        @Option(names = "--replace", description = REPLACE)
        boolean replace;

        @Option(names = "--apply-only", description = APPLY_ONLY)
        boolean applyOnly;

        @Override
        Map<DeployOption, Boolean> method() {
            return Map.of(
                    DeployOption.SYNC_FORCE,
                    force,
                    DeployOption.SYNC_REPLACE,
                    replace,
                    DeployOption.SYNC_APPLY_ONLY,
                    applyOnly);
        }
    }

    /** For {@code apply}, where a bare {@code --force} would seem to be about the manifests. */
    static final class ManifestDeployFlags extends DeployFlags {
        @Option(names = "--sync-force", description = FORCE)
        boolean force;

        @Option(names = "--sync-replace", description = REPLACE)
        boolean replace;

        @Option(names = "--sync-apply-only", description = APPLY_ONLY)
        boolean applyOnly;

        @Override
        Map<DeployOption, Boolean> method() {
            return Map.of(
                    DeployOption.SYNC_FORCE,
                    force,
                    DeployOption.SYNC_REPLACE,
                    replace,
                    DeployOption.SYNC_APPLY_ONLY,
                    applyOnly);
        }
    }
}
