package io.jenkins.plugins.gitopsapply.cli;

import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Option;

/** The flags about a sync that {@code apply}, {@code sync} and {@code rollback} share. */
final class DeployFlags {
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
    boolean awaitChildren;

    Set<ApplyOptions.Switch> switches() {
        return ApplyOptions.on(Map.of(
                ApplyOptions.Switch.PREVIEW,
                preview,
                ApplyOptions.Switch.PREVIEW_BY_COPY,
                previewByCopy,
                ApplyOptions.Switch.TERMINATE,
                terminate,
                ApplyOptions.Switch.WAIT_FOR_CHILDREN,
                awaitChildren));
    }
}
