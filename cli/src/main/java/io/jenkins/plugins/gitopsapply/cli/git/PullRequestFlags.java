package io.jenkins.plugins.gitopsapply.cli.git;

import io.jenkins.plugins.gitopsapply.host.request.MergeOptions;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import picocli.CommandLine.Option;

/** Whether a command opens a pull request, and what it does then. */
@Restricted(NoExternalUse.class)
public final class PullRequestFlags {
    @Option(names = "--pull-request", description = "Open or update a pull request, in place of a push to the branch.")
    boolean pullRequest;

    @Option(
            names = "--merge",
            paramLabel = "HOW",
            description =
                    "With --pull-request: wait (a person merges), auto (merge once the host allows it) or no (end once it is open). Default: wait, and no with --no-wait.")
    @Nullable
    String merge;

    @Option(
            names = "--merge-timeout",
            paramLabel = "DURATION",
            description =
                    "How long to wait for the merge, before the request is closed. --timeout starts again at the merge. Default: "
                            + MergeOptions.DEFAULT_TIMEOUT + ".")
    @Nullable
    String mergeTimeout;

    /** Null without a pull request. */
    public @Nullable MergeOptions options(boolean waits) {
        return MergeOptions.parse(pullRequest, merge, mergeTimeout, waits);
    }
}
