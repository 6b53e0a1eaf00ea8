package io.jenkins.plugins.gitopsapply.cli.git;

import io.jenkins.plugins.gitopsapply.cli.ProcessEnvironment;
import io.jenkins.plugins.gitopsapply.host.GitHostKind;
import io.jenkins.plugins.gitopsapply.host.HostSettings;
import io.jenkins.plugins.gitopsapply.promote.repository.GitAccess;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The Git hosts of a command that reads Git only to learn which commit contains which. */
@Restricted(NoExternalUse.class)
public final class GitReadFlags {
    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "Where to read the branch's history. Default: the repository that the target reads.")
    @Nullable
    String url;

    @Mixin
    GitHostFlags hosts;

    public GitAccess access(ProcessEnvironment process) {

        return new GitAccess(url, null, hosts.readingLogins(url, HostSettings.of(GitHostKind.AUTO), process));
    }
}
