package io.jenkins.plugins.gitopsapply.git;

import java.util.Optional;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The state of a branch after a change was pushed.
 *
 * @param head the last commit that was seen on the branch, which may be another writer's
 * @param ownCommit the commit that the push added; empty if the branch already had the change
 */
@Restricted(NoExternalUse.class)
public record PushResult(String head, Optional<String> ownCommit) {}
