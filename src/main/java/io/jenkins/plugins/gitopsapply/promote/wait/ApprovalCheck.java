package io.jenkins.plugins.gitopsapply.promote.wait;

import io.jenkins.plugins.gitopsapply.git.Snapshot;
import java.util.List;
import java.util.Optional;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** One of a promotion's clients. Without an automated sync, the run's own sync deploys what others have committed too. */
@FunctionalInterface
@Restricted(NoExternalUse.class)
public interface ApprovalCheck {
    /**
     * Names one of these files that the run's sync would deploy, as a sentence.
     *
     * @param files those that have changed since the approved plan was made
     */
    Optional<String> unapproved(Snapshot head, List<String> files);
}
