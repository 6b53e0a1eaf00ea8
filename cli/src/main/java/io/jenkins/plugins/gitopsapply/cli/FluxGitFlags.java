package io.jenkins.plugins.gitopsapply.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.jenkins.plugins.gitopsapply.flux.CommitOptions;
import io.jenkins.plugins.gitopsapply.flux.PullCredentials;
import io.jenkins.plugins.gitopsapply.git.CommitAuthor;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.git.GitRemote;
import io.jenkins.plugins.gitopsapply.git.HostTrust;
import io.jenkins.plugins.gitopsapply.net.HttpProxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The flags that say how the repository is reached, from here and from the cluster. */
final class FluxGitFlags {
    private static final String DEFAULT_USER = "git";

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

    @Option(
            names = {"-u", "--username"},
            paramLabel = "NAME",
            description = "For HTTPS, and for an SSH URL that names none.")
    String username = DEFAULT_USER;

    @Option(
            names = {"-p", "--password"},
            paramLabel = "SECRET",
            description = "A password, token, or the key's passphrase. Default: $$GIT_PASSWORD.")
    @Nullable
    String password;

    @Option(names = "--with-bearer-token", description = "Send passwords as bearer tokens.")
    boolean bearer;

    @Option(names = "--private-key-file", paramLabel = "FILE", description = "The SSH key.")
    @Nullable
    String privateKeyFile;

    @Option(names = "--known-hosts-file", paramLabel = "FILE", description = "Pins the SSH host's keys.")
    @Nullable
    String knownHostsFile;

    @Option(names = "--trust-on-first-use", description = "Accept the keys of an SSH host that is not pinned.")
    boolean trustOnFirstUse;

    @Option(
            names = "--ssh-hostkey-algos",
            split = ",",
            paramLabel = "NAME",
            showDefaultValue = CommandLine.Help.Visibility.NEVER,
            description = "The only host key algorithms to use.")
    List<String> hostKeyAlgorithms = new ArrayList<>();

    @Option(names = "--ca-file", paramLabel = "FILE", description = "The Git host's CA certificate.")
    @Nullable
    String caFile;

    @Option(names = "--allow-insecure-http", description = "Allow an http:// URL.")
    boolean allowInsecureHttp;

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
    String pullUsername = DEFAULT_USER;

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
            description = "Or the account that it is installed in.")
    @Nullable
    String appInstallationOwner;

    @Option(names = "--github-app-base-url", paramLabel = "URL", description = "The API of a GitHub Enterprise Server.")
    @Nullable
    String appBaseUrl;

    @Option(names = "--disable-secret-creation", description = "Leave the cluster's Git Secret to someone else.")
    boolean disableSecretCreation;

    @Option(names = "--author-name", paramLabel = "NAME", description = "Of commits.")
    String authorName = CommitAuthor.DEFAULT_NAME;

    @Option(names = "--author-email", paramLabel = "ADDRESS", description = "Of commits.")
    @Nullable
    String authorEmail;

    @Option(names = "--commit-message-appendix", paramLabel = "TEXT", description = "Such as [ci skip].")
    @Nullable
    String appendix;

    @Option(
            names = "--gpg-key-ring",
            paramLabel = "FILE",
            description = "Sign commits with a key of this secret key ring.")
    @Nullable
    String gpgKeyRing;

    @Option(names = "--gpg-passphrase", paramLabel = "SECRET", description = "Default: $$GPG_PASSPHRASE.")
    @Nullable
    String gpgPassphrase;

    @Option(names = "--gpg-key-id", paramLabel = "ID", description = "Default: the ring's first key.")
    @Nullable
    String gpgKeyId;

    @Option(
            names = {"--token-auth", "--silent", "-s"},
            description = "Accepted as in flux, and ignored: no deploy key is ever generated.")
    boolean[] ignored = {};

    GitRemote remote(ProcessEnvironment process) {
        var trust = new HostTrust(
                caFile == null ? null : process.read("--ca-file", caFile),
                allowInsecureHttp,
                knownHostsFile == null ? "" : process.read("--known-hosts-file", knownHostsFile),
                trustOnFirstUse,
                hostKeyAlgorithms);
        String secret = Optional.ofNullable(password)
                .or(() -> process.variable("GIT_PASSWORD"))
                .orElse("");
        String key = privateKeyFile == null ? null : process.read("--private-key-file", privateKeyFile);
        String address = requireNonNull(url);
        return new GitRemote(
                address,
                credential(username, secret, key),
                trust,
                HttpProxy.fromEnvironment(process.environment(), address));
    }

    PullCredentials pull(ProcessEnvironment process, GitCredential.@Nullable Password registryLogin) {
        String key = pullPrivateKeyFile == null ? null : process.read("--pull-private-key-file", pullPrivateKeyFile);
        if (appId != null) {
            var app = new PullCredentials.GitHubApp(
                    appId, text(appInstallationId), text(appInstallationOwner), text(appBaseUrl), text(key));
            return new PullCredentials(!disableSecretCreation, pullUrl, null, app, registryLogin);
        }
        GitCredential own =
                credential(pullUsername, process.variable("GIT_PULL_PASSWORD").orElse(""), key);
        return new PullCredentials(!disableSecretCreation, pullUrl, own, null, registryLogin);
    }

    private @Nullable GitCredential credential(String user, String secret, @Nullable String key) {
        if (key != null) {
            return new GitCredential.SshKey(user, key, secret);
        }
        if (secret.isEmpty()) {
            return null;
        }
        return bearer ? new GitCredential.Bearer(secret) : new GitCredential.Password(user, secret);
    }

    CommitOptions commits(ProcessEnvironment process) {
        String passphrase = Optional.ofNullable(gpgPassphrase)
                .or(() -> process.variable("GPG_PASSPHRASE"))
                .orElse("");
        CommitAuthor.SigningKey key = gpgKeyRing == null
                ? null
                : CommitAuthor.SigningKey.of(process.bytes("--gpg-key-ring", gpgKeyRing), passphrase, text(gpgKeyId));
        return new CommitOptions(
                branch, reviewBranch, new CommitAuthor(authorName, text(authorEmail), key), text(appendix));
    }

    private static String text(@Nullable String value) {
        return requireNonNullElse(value, "");
    }
}
