package io.jenkins.plugins.gitopsapply.cli;

import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOptions;
import java.util.HashMap;
import java.util.Map;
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
    boolean waitForChildren;

    /** @param own the switches that only this command has, or that have another default in it */
    DeployOptions options(Map<DeployOption, Boolean> own) {
        var switches = new HashMap<>(own);
        switches.put(DeployOption.PREVIEW, preview);
        switches.put(DeployOption.PREVIEW_BY_COPY, previewByCopy);
        switches.put(DeployOption.TERMINATE, terminate);
        switches.put(DeployOption.WAIT_FOR_CHILDREN, waitForChildren);
        return DeployOptions.of(switches);
    }
}
