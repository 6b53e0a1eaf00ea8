package io.jenkins.plugins.gitopsapply.promote;

import io.jenkins.plugins.gitopsapply.manifest.Problems;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.promote.edit.ImageReference;
import io.jenkins.plugins.gitopsapply.promote.edit.SourceFiles;
import io.jenkins.plugins.gitopsapply.promote.wait.PinnedImages;
import io.jenkins.plugins.gitopsapply.promote.wait.PromotedChange;
import io.jenkins.plugins.gitopsapply.promote.wait.PromotionWait;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** One thing that a promotion deploys: an Application, a Flux object, or a folder that no cluster is known to read. */
@Restricted(NoExternalUse.class)
public interface PromotionTarget {
    Subject subject();

    SourceFiles files();

    /** Where its controller reads the files that are edited; empty where it has none. */
    Optional<GitSource> source();

    /** Its page in its controller's web interface. */
    default Optional<String> page() {
        return Optional.empty();
    }

    /** The target to edit for its chart's version: itself, or the parent whose folder has its manifest. */
    default PromotionTarget forChartVersion() {
        return this;
    }

    /** This target with its {@link #earlierImages} read. */
    default PromotionTarget withEarlierImages() {
        return this;
    }

    default EarlierImages earlierImages() {
        return EarlierImages.NONE;
    }

    /** The images that it runs now. It throws unless the target is synced and healthy. */
    ReleasedImages releasedImages();

    /**
     * What the run does to it after the push. Whatever would stop that is added to the problems, so nothing is pushed.
     *
     * @param head the branch's last commit
     * @param edited whether a commit will be made
     */
    TargetPlan plan(String head, boolean edited, PromoteOptions options, Problems problems);

    /** Throws if its controller would not deploy an edit of these files. */
    default void checkEdits(Set<String> files) {}

    /** Whether the run's own sync would also deploy what others have committed, which an approval must then cover. */
    default boolean isSyncedByHand() {
        return false;
    }

    /** @param waitFor the wait for a commit; empty where there is no controller to wait for */
    record TargetPlan(Change change, Function<PromotedChange, Optional<PromotionWait>> waitFor) {}

    /** What it runs before the push, whatever its health; none where that cannot be read. */
    record EarlierImages(List<ImageReference> running, PinnedImages pinned) {
        public static final EarlierImages NONE = new EarlierImages(List.of(), PinnedImages.NONE);
    }

    /** @param onlyInValues those in the values of its Helm releases, by a name that none of its workloads has */
    record ReleasedImages(List<ImageReference> running, List<ImageReference> onlyInValues) {}

    /**
     * @param revision a branch, or whatever else the controller was given; empty or HEAD for the default branch
     * @param field where that is written, for a refusal
     */
    record GitSource(String url, String revision, String field) {}
}
