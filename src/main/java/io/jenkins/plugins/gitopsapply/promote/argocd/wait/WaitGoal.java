package io.jenkins.plugins.gitopsapply.promote.argocd.wait;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.promote.edit.ImageReference;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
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
        if (revision != null && !revision.matches("\\p{XDigit}{7,64}")) {
            throw Failure.invalid(
                    argument("revision") + " \"" + revision + "\" is not a commit id.",
                    "Pass what \"git rev-parse HEAD\" prints after your push, or leave it out to wait for the branch's head.");
        }
        revision = revision == null ? null : revision.toLowerCase(Locale.ROOT);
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
