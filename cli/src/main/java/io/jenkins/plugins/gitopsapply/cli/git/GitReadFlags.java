package io.jenkins.plugins.gitopsapply.cli.git;

import io.jenkins.plugins.gitopsapply.cli.ProcessEnvironment;
import io.jenkins.plugins.gitopsapply.git.CommitAuthor;
import io.jenkins.plugins.gitopsapply.host.GitHostKind;
import io.jenkins.plugins.gitopsapply.host.HostSettings;
import io.jenkins.plugins.gitopsapply.promote.repository.GitAccess;
import io.jenkins.plugins.gitopsapply.promote.repository.GitLogin;
import java.util.ArrayList;
import java.util.List;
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

    @Option(
            names = "--git-host",
            paramLabel = "PREFIX",
            description =
                    "In place of --url: the password or key may go to repositories below this URL. May be repeated.")
    List<String> hosts = new ArrayList<>();

    @Mixin
    GitLoginFlags login;

    public GitAccess access(ProcessEnvironment process) {
        var author = new CommitAuthor(GitLogin.DEFAULT_AUTHOR, "", null);
        return new GitAccess(
                url, null, GitHostFlags.logins(url, hosts, login, HostSettings.of(GitHostKind.AUTO), author, process));
    }
}
