package io.jenkins.plugins.gitopsapply.host;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.git.GitRemote;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Endpoint;
import io.jenkins.plugins.gitopsapply.net.Retry;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * What a Git host's API needs besides the settings for Git itself.
 *
 * @param apiUrl a URL that the user or an administrator wrote; without it, the API's follows from the repository's
 * @param apiCredential without it, the API gets the credential for Git
 * @param allowForks whether a pull request from a fork may be rendered
 */
@Restricted(NoExternalUse.class)
public record HostSettings(
        GitHostKind kind, @Nullable String apiUrl, @Nullable GitCredential apiCredential, boolean allowForks)
        implements Serializable {
    public HostSettings {
        if (apiUrl != null) {
            apiUrl = checkApiUrl(apiUrl);
        }
    }

    public static HostSettings of(GitHostKind kind) {
        return new HostSettings(kind, null, null, false);
    }

    /** @return the URL with no slash at its end */
    public static String checkApiUrl(String apiUrl) {
        try {
            return Endpoint.normalise(apiUrl);
        } catch (Failure e) {
            // The text is not repeated, since it may contain a token.
            throw Failure.invalid(
                    argument("apiUrl") + " is not the URL of a Git host's API.",
                    "Write https://HOST[:PORT][/PATH], with no user name, password or query.");
        }
    }

    public List<String> secrets() {
        return apiCredential == null ? List.of() : apiCredential.secrets();
    }

    /** Each call goes on through transient failures and rate limits, until the deadline. This makes no request. */
    public PullRequests pullRequests(GitRemote remote, Retry retry) {
        return new RetriedPullRequests(pullRequestsForPoll(remote, retry.deadline()), retry);
    }

    /** Each call is tried once, so that a wait can pause without a thread. This makes no request. */
    public PullRequests pullRequestsForPoll(GitRemote remote, Deadline deadline) {
        GitUrl url = GitUrl.parse("url", remote.url());
        GitHostKind found = kind.of(url);
        var address = new ApiAddress(url, apiUrl);
        return switch (found) {
            case GITEA -> new GiteaApi(address, connection(url, remote, deadline));
            case GITHUB -> new GitHubApi(address, connection(url, remote, deadline));
            case GITLAB -> new GitLabApi(address, connection(url, remote, deadline));
            case BITBUCKET_DATA_CENTER -> new BitbucketDataCenterApi(address, connection(url, remote, deadline));
            case BITBUCKET_CLOUD -> new BitbucketCloudApi(address, connection(url, remote, deadline));
            case AZURE_DEVOPS -> new AzureDevOpsApi(address, connection(url, remote, deadline));
            case AUTO, OTHER ->
                throw Failure.invalid(
                        "Pull requests need to know which kind of Git host " + url.host() + " is.",
                        "Set " + argument("gitHostKind") + " to one of: "
                                + String.join(", ", GitHostKind.withPullRequests())
                                + ". A Git host that is configured in Jenkins has its own setting for the kind.");
        };
    }

    private ApiConnection connection(GitUrl url, GitRemote remote, Deadline deadline) {
        GitCredential credential = apiCredential == null ? remote.credential() : apiCredential;
        if (credential == null || credential instanceof GitCredential.SshKey) {
            throw new Failure(
                    ErrorCode.ACCESS_DENIED,
                    "The pull requests of " + url + " need a token, but there is "
                            + (credential == null ? "no credential." : "only an SSH key."),
                    "Set " + argument("apiCredentialsId") + " for the Git host, or use an HTTPS URL with a token.");
        }
        return new ApiConnection(credential, remote.trust(), remote.proxy(), deadline);
    }
}
