package io.jenkins.plugins.gitopsapply.cli.flux;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.jenkins.plugins.gitopsapply.cli.ProcessEnvironment;
import io.jenkins.plugins.gitopsapply.cli.git.AuthorFlags;
import io.jenkins.plugins.gitopsapply.cli.git.GitLoginFlags;
import io.jenkins.plugins.gitopsapply.cli.git.HostApiFlags;
import io.jenkins.plugins.gitopsapply.cli.git.PullRequestFlags;
import io.jenkins.plugins.gitopsapply.flux.CommitOptions;
import io.jenkins.plugins.gitopsapply.flux.PullCredentials;
import io.jenkins.plugins.gitopsapply.git.CommitAuthor;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.git.GitRemote;
import io.jenkins.plugins.gitopsapply.net.HttpProxy;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags that say how the repository is reached, from here and from the cluster. */
final class FluxGitFlags {

    @Option(names = "--url", required = true, paramLabel = "URL", description = "The repository, over HTTPS or SSH.")
    @Nullable
    String url;

    @Option(names = "--branch", paramLabel = "NAME", description = "The branch that Flux follows.")
    String branch = CommitOptions.DEFAULT_BRANCH;

    @Option(
            names = "--review-branch",
            paramLabel = "NAME",
            description = "Push changes here, and leave the cluster alone until they are merged.")
    @Nullable
    String reviewBranch;

    @Mixin
    PullRequestFlags pullRequest;

    @Mixin
    GitLoginFlags login;

    @Mixin
    HostApiFlags api;

    @Option(
            names = "--pull-url",
            paramLabel = "URL",
            description = "How the cluster reaches the repository, if not by --url.")
    @Nullable
    String pullUrl;

    @Option(
            names = "--pull-username",
            paramLabel = "NAME",
            description = "With $$GIT_PULL_PASSWORD, the cluster's own login.")
    String pullUsername = GitLoginFlags.DEFAULT_USER;

    @Option(
            names = "--pull-private-key-file",
            paramLabel = "FILE",
            description = "The cluster's own SSH key, or its GitHub App's key.")
    @Nullable
    String pullPrivateKeyFile;

    @Option(names = "--github-app-id", paramLabel = "ID", description = "Have the cluster pull as this GitHub App.")
    @Nullable
    String appId;

    @Option(names = "--github-app-installation-id", paramLabel = "ID", description = "The App's installation.")
    @Nullable
    String appInstallationId;

    @Option(
            names = "--github-app-installation-owner",
            paramLabel = "NAME",
            description = "In place of its id: the account that the App is installed in. It needs Flux 2.8.")
    @Nullable
    String appInstallationOwner;

    @Option(names = "--github-app-base-url", paramLabel = "URL", description = "The API of a GitHub Enterprise Server.")
    @Nullable
    String appBaseUrl;

    @Option(names = "--disable-secret-creation", description = "Leave the cluster's Git Secret to someone else.")
    boolean disableSecretCreation;

    @Option(names = "--author-name", paramLabel = "NAME", description = "The name on commits.")
    String authorName = CommitAuthor.DEFAULT_NAME;

    @Mixin
    AuthorFlags author;

    @Option(
            names = "--message",
            paramLabel = "TEXT",
            description = "The commit's message. Default: one that says what has changed.")
    @Nullable
    String message;

    @Option(
            names = "--commit-message-appendix",
            paramLabel = "TEXT",
            description = "Text for the end of each commit message, such as [ci skip].")
    @Nullable
    String appendix;

    @Option(
            names = {"--token-auth", "--silent", "-s"},
            description = "Accepted as in flux, and ignored: no deploy key is ever generated.")
    boolean[] ignored = {};

    GitRemote remote(ProcessEnvironment process) {
        String address = requireNonNull(url);
        return new GitRemote(
                address,
                login.credential(process),
                login.trust(process),
                HttpProxy.fromEnvironment(process.environment(), address));
    }

    PullCredentials pull(ProcessEnvironment process, GitCredential.@Nullable Password registryLogin) {
        String key = pullPrivateKeyFile == null ? null : process.read("--pull-private-key-file", pullPrivateKeyFile);
        if (appId != null) {
            var app = new PullCredentials.GitHubApp(
                    appId, text(appInstallationId), text(appInstallationOwner), text(appBaseUrl), text(key));
            return new PullCredentials(!disableSecretCreation, pullUrl, null, app, registryLogin);
        }
        GitCredential own = login.credential(
                pullUsername, process.variable("GIT_PULL_PASSWORD").orElse(""), key);
        return new PullCredentials(!disableSecretCreation, pullUrl, own, null, registryLogin);
    }

    CommitOptions commits(ProcessEnvironment process, boolean waits) {
        CommitOptions.ReviewRequest request = Optional.ofNullable(pullRequest.options(waits))
                .map(options -> new CommitOptions.ReviewRequest(
                        options,
                        api.settings(process),
                        process.variable("BUILD_URL").orElse("")))
                .orElse(null);
        return new CommitOptions(
                branch, reviewBranch, author.author(authorName, process), message, text(appendix), request);
    }

    private static String text(@Nullable String value) {
        return requireNonNullElse(value, "");
    }
}
