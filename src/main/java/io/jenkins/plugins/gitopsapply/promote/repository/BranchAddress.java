package io.jenkins.plugins.gitopsapply.promote.repository;

/**
 * A branch of a config repository, as a wait stores it.
 *
 * @param knownHosts the SSH host keys that the plan accepted
 */
public record BranchAddress(String url, String branch, String knownHosts) {
    @Override
    public String toString() {
        return branch + " of " + url;
    }
}
