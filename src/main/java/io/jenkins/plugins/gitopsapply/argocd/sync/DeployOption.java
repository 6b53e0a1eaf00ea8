package io.jenkins.plugins.gitopsapply.argocd.sync;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * A switch of the steps and commands that sync applications. One that has a label is the same in all of them: their
 * forms show it by that label, and the command line has it in one mixin.
 */
@Restricted(NoExternalUse.class)
public enum DeployOption {
    SYNC,
    /** Let the sync delete the resources that are no longer in the source. */
    SYNC_PRUNE,
    /** Delete and create a resource that cannot be patched. */
    SYNC_FORCE,
    /** Replace resources in place of applying them. */
    SYNC_REPLACE,
    /** Run no hooks. */
    SYNC_APPLY_ONLY,
    WAIT,
    /** Put the earlier source and commit back if the sync or the wait fails. */
    ROLLBACK_ON_FAILURE,
    /** Wait, and then also for the Applications that a set or a parent application makes. */
    WAIT_FOR_CHILDREN("waitForChildren", "Wait for child applications too"),
    PREVIEW("preview", "Preview the Kubernetes resources"),
    /** A preview that may create temporary Applications, even in a plan. */
    PREVIEW_BY_COPY("previewByCopy", "Preview through a temporary copy"),
    TERMINATE("terminate", "Terminate the sync on a timeout or abort");

    private final String argument;
    private final String label;

    DeployOption() {
        this("", "");
    }

    DeployOption(String argument, String label) {
        this.argument = argument;
        this.label = label;
    }

    /** The labels by their arguments' names, in the order of a form. */
    public static Map<String, String> labels() {
        var labels = new LinkedHashMap<String, String>();
        Stream.of(values())
                .filter(option -> !option.label.isEmpty())
                .forEach(option -> labels.put(option.argument, option.label));
        return labels;
    }
}
