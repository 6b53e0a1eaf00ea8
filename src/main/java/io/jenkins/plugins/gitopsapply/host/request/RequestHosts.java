package io.jenkins.plugins.gitopsapply.host.request;

import io.jenkins.plugins.gitopsapply.host.HostSettings;
import io.jenkins.plugins.gitopsapply.host.PullRequests;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** One of an operation's clients: the API of a repository, with the credential of this phase or poll. */
@FunctionalInterface
@Restricted(NoExternalUse.class)
public interface RequestHosts {
    /** See {@link HostSettings#pullRequestsForPoll}. */
    PullRequests of(String repository, Deadline deadline);
}
