package io.jenkins.plugins.gitopsapply.cli.git;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.cli.ProcessEnvironment;
import io.jenkins.plugins.gitopsapply.git.CommitAuthor;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.git.HostTrust;
import io.jenkins.plugins.gitopsapply.host.HostSettings;
import io.jenkins.plugins.gitopsapply.net.HttpProxy;
import io.jenkins.plugins.gitopsapply.promote.repository.GitLogin;
import io.jenkins.plugins.gitopsapply.promote.repository.UrlPrefix;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The Git hosts of a command that may learn its repositories from a cluster. Its {@code --url} has another meaning and default in each command. */
@Restricted(NoExternalUse.class)
public final class GitHostFlags {
    @Option(
            names = "--git-host",
            paramLabel = "PREFIX",
            description =
                    "In place of --url: the password or key may go to repositories below this URL. May be repeated.")
    List<String> hosts = new ArrayList<>();

    @Mixin
    GitLoginFlags login;

    /** For a command that makes no commit. */
    List<GitLogin> readingLogins(@Nullable String url, HostSettings host, ProcessEnvironment process) {
        return logins(url, host, new CommitAuthor(GitLogin.DEFAULT_AUTHOR, "", null), process);
    }

    /** One for each URL that the user wrote, or one without a credential for any repository. */
    List<GitLogin> logins(@Nullable String url, HostSettings host, CommitAuthor committer, ProcessEnvironment process) {
        GitCredential credential = login.credential(process);
        List<String> prefixes =
                Stream.concat(Stream.ofNullable(url), hosts.stream()).toList();
        hosts.forEach(prefix -> UrlPrefix.parse("gitHost", prefix));

        if ((credential != null || host.apiCredential() != null) && prefixes.isEmpty()) {
            throw Failure.invalid(
                    "A Git password or key needs --url or --git-host: whoever can edit the target could otherwise send it to another host.",
                    "Pass the repository as --url, or the start of its URL as --git-host.");
        }

        HostTrust trust = login.trust(process);
        return (prefixes.isEmpty() ? List.of("") : prefixes)
                .stream()
                        .map(prefix -> new GitLogin(
                                prefix,
                                host,
                                credential,
                                trust,
                                HttpProxy.fromEnvironment(
                                        process.environment(), prefix.isEmpty() ? "https://" : prefix),
                                committer,
                                false))
                        .toList();
    }
}
