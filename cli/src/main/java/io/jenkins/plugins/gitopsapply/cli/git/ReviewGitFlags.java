package io.jenkins.plugins.gitopsapply.cli.git;

import io.jenkins.plugins.gitopsapply.cli.ProcessEnvironment;
import io.jenkins.plugins.gitopsapply.promote.repository.GitAccess;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The repository of a review, and the login to its Git host. */
@Restricted(NoExternalUse.class)
public final class ReviewGitFlags {
    @Option(names = "--url", paramLabel = "URL", description = "The config repository. Default: that of $$CHANGE_URL.")
    @Nullable
    String url;

    @Mixin
    GitHostFlags hosts;

    @Mixin
    HostApiFlags api;

    public GitAccess access(ProcessEnvironment process) {
        return new GitAccess(url, null, hosts.readingLogins(url, api.settings(process), process));
    }
}
