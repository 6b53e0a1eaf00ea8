package io.jenkins.plugins.gitopsapply.promote.flux;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * What a reconciliation asks of Flux, and what it waits for.
 *
 * @param revision a commit id, whole or shortened; null for whatever the sources have now
 * @param request false only to watch
 * @param force whether the selected releases are upgraded even if nothing has changed
 * @param reset whether the failure counts of the selected releases are cleared
 */
@Restricted(NoExternalUse.class)
public record ReconcileOptions(@Nullable String revision, boolean request, boolean force, boolean reset)
        implements Serializable {
    public ReconcileOptions {
        revision = Revisions.awaited(revision);
        if (!request && (force || reset)) {
            throw Failure.invalid(
                    argument(force ? "force" : "reset") + " is part of a request, which " + argument("request")
                            + " turns off here.",
                    "Leave one of them out.");
        }
    }

    /** With a request and no revision, the source's answer tells the head of the branch. */
    boolean mayReadGit() {
        return revision != null || !request;
    }

    List<String> releaseAnnotations() {
        var annotations = new ArrayList<String>();
        if (force) {
            annotations.add("reconcile.fluxcd.io/forceAt");
        }
        if (reset) {
            annotations.add("reconcile.fluxcd.io/resetAt");
        }
        return annotations;
    }
}
