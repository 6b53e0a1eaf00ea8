package io.jenkins.plugins.gitopsapply.cli.git;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.cli.ProcessEnvironment;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.host.GitHostKind;
import io.jenkins.plugins.gitopsapply.host.HostSettings;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import picocli.CommandLine.Option;

/** How the API of a Git host is reached, for pull requests. */
@Restricted(NoExternalUse.class)
public final class HostApiFlags {
    @Option(
            names = "--git-host-kind",
            paramLabel = "KIND",
            description =
                    "For pull requests and links to commits: gitea (also for Forgejo), github, gitlab, bitbucket-data-center, bitbucket-cloud, azure-devops or other. Default: auto, which knows the public services by their host names.")
    String kind = GitHostKind.AUTO.word();

    @Option(
            names = "--api-url",
            paramLabel = "URL",
            description = "The Git host's API. Default: it follows from the repository's URL.")
    @Nullable
    String url;

    @Option(
            names = "--api-token",
            paramLabel = "SECRET",
            description =
                    "For the Git host's API; needed with an SSH key. Default: $$GIT_API_TOKEN, or else the Git password.")
    @Nullable
    String token;

    @Option(
            names = "--api-username",
            paramLabel = "NAME",
            description =
                    "Sent with the API's token. For an API token of Bitbucket Cloud, the account's e-mail address.")
    @Nullable
    String username;

    @Option(
            names = "--allow-forks",
            description =
                    "For review: also render a pull request from a fork. Argo CD renders it with its plugins and decryption keys.")
    boolean allowForks;

    public HostSettings settings(ProcessEnvironment process) {
        Optional<String> secret = Optional.ofNullable(token)
                .or(() -> process.variable("GIT_API_TOKEN"))
                .filter(value -> !value.isEmpty());
        String user = username;
        if (user != null && secret.isEmpty()) {
            throw Failure.invalid("--api-username needs a token.", "Set GIT_API_TOKEN, or pass --api-token.");
        }
        GitCredential credential = secret.<GitCredential>map(value ->
                        user == null ? new GitCredential.Bearer(value) : new GitCredential.Password(user, value))
                .orElse(null);
        return new HostSettings(GitHostKind.parse("--git-host-kind", kind), url, credential, allowForks);
    }
}
