package io.jenkins.plugins.gitopsapply.promote.repository;

import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * A branch of a config repository, as a wait stores it.
 *
 * @param knownHosts the SSH host keys that the plan accepted
 */
@Restricted(NoExternalUse.class)
public record BranchAddress(String url, String branch, String knownHosts) {
    @Override
    public String toString() {
        return branch + " of " + url;
    }
}
