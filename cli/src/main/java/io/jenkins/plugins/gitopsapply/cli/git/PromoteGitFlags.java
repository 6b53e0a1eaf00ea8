package io.jenkins.plugins.gitopsapply.cli.git;

import io.jenkins.plugins.gitopsapply.cli.ProcessEnvironment;
import io.jenkins.plugins.gitopsapply.promote.repository.GitAccess;
import io.jenkins.plugins.gitopsapply.promote.repository.GitLogin;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The repository of a promotion, the login to its Git host, and the author of its commit. */
@Restricted(NoExternalUse.class)
public final class PromoteGitFlags {
    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "The repository to push to. Default: the one that the target reads.")
    @Nullable
    String url;

    @Option(
            names = "--branch",
            paramLabel = "NAME",
            description = "With --path: the branch. Default: the repository's default branch.")
    @Nullable
    String branch;

    @Mixin
    GitHostFlags hosts;

    @Mixin
    HostApiFlags api;

    @Option(
            names = "--author-name",
            paramLabel = "NAME",
            description = "The name on commits. Default: " + GitLogin.DEFAULT_AUTHOR + ".")
    String authorName = GitLogin.DEFAULT_AUTHOR;

    @Mixin
    AuthorFlags author;

    public GitAccess access(ProcessEnvironment process) {
        return new GitAccess(
                url, branch, hosts.logins(url, api.settings(process), author.author(authorName, process), process));
    }
}
