package io.jenkins.plugins.gitopsapply.cli.git;

import io.jenkins.plugins.gitopsapply.cli.ProcessEnvironment;
import io.jenkins.plugins.gitopsapply.promote.repository.GitAccess;
import java.util.ArrayList;
import java.util.List;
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

    @Option(
            names = "--git-host",
            paramLabel = "PREFIX",
            description =
                    "In place of --url: the password or key may go to repositories below this URL. May be repeated.")
    List<String> hosts = new ArrayList<>();

    @Mixin
    HostApiFlags api;

    @Mixin
    GitLoginFlags login;

    public GitAccess access(ProcessEnvironment process) {
        var flags = new GitHostFlags();
        flags.url = url;
        flags.hosts = hosts;
        flags.api = api;
        flags.login = login;
        flags.author = new AuthorFlags();
        return flags.access(process);
    }
}
