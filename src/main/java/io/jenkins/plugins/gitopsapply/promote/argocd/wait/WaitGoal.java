package io.jenkins.plugins.gitopsapply.promote.argocd.wait;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.plan.Revisions;
import io.jenkins.plugins.gitopsapply.promote.edit.ImageReference;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * What is waited for.
 *
 * @param revision a commit, perhaps shortened, that the application must contain; null for its branch's head as of now
 * @param images that its live resources must name
 */
@Restricted(NoExternalUse.class)
public record WaitGoal(AwaitedState state, @Nullable String revision, List<String> images) implements Serializable {
    public WaitGoal {
        images = List.copyOf(images);
        images.forEach(ImageReference::parse);
        revision = Revisions.awaited(revision);
        if (state == AwaitedState.DELETED && (revision != null || !images.isEmpty())) {
            throw Failure.invalid(
                    argument("revision") + " and " + argument("image") + " cannot be used in a wait for a deletion.",
                    "Remove them.");
        }
    }

    /** Whether it names a release, as against whichever is there. */
    boolean namesRelease() {
        return revision != null || !images.isEmpty();
    }
}
