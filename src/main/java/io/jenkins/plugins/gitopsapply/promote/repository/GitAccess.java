package io.jenkins.plugins.gitopsapply.promote.repository;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.GitClient;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.host.HostSettings;
import io.jenkins.plugins.gitopsapply.host.PullRequests;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Retry;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The Git hosts that a run may use. Whoever can edit an Application chooses its URL, so a repository gets a credential
 * only from a login whose prefix it falls under.
 *
 * @param url where to push, in place of where the controller reads
 * @param branch in place of the one that the controller follows
 */
@Restricted(NoExternalUse.class)
public record GitAccess(@Nullable String url, @Nullable String branch, List<GitLogin> logins) implements Serializable {
    public GitAccess {
        logins = List.copyOf(logins);
        if (url != null) {
            GitUrl.parse("url", url);
        }
        if (branch != null) {
            GitClient.checkBranch("branch", branch);
        }
    }

    public List<String> secrets() {
        return logins.stream().flatMap(login -> login.secrets().stream()).toList();
    }

    public Optional<GitLogin> findLogin(GitUrl repository) {
        List<GitLogin> named =
                logins.stream().filter(login -> !login.prefix().isEmpty()).toList();
        return UrlPrefix.longest(named, login -> UrlPrefix.parse("url", login.prefix()), repository)
                .or(() -> logins.stream()
                        .filter(login -> login.prefix().isEmpty())
                        .findFirst());
    }

    /** See {@link HostSettings#pullRequests}. */
    public PullRequests pullRequests(GitUrl repository, Retry retry) {
        GitLogin login = login(repository);
        return login.host().pullRequests(login.remote(repository.toString()), retry);
    }

    /** See {@link HostSettings#pullRequestsForPoll}. */
    public PullRequests pullRequestsForPoll(GitUrl repository, Deadline deadline) {
        GitLogin login = login(repository);
        return login.host().pullRequestsForPoll(login.remote(repository.toString()), deadline);
    }

    public GitLogin login(GitUrl repository) {
        return findLogin(repository)
                .orElseThrow(() -> new Failure(
                        ErrorCode.ACCESS_DENIED,
                        "No Git host that this run may use has the repository " + repository + ".",
                        "Configure a Git host with that URL prefix, or pass " + argument("url") + " with "
                                + argument("gitCredentialsId") + "."));
    }
}
