package io.jenkins.plugins.gitopsapply.cli;

import io.jenkins.plugins.gitopsapply.cli.connection.ConnectionFlags;
import io.jenkins.plugins.gitopsapply.cli.git.ReviewGitFlags;
import io.jenkins.plugins.gitopsapply.cli.run.ReportFlags;
import io.jenkins.plugins.gitopsapply.promote.repository.GitAccess;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.review.ReviewOperation;
import io.jenkins.plugins.gitopsapply.review.ReviewOptions;
import io.jenkins.plugins.gitopsapply.review.source.ReviewedRevision;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code review}. */
@Command(
        description = "Show on a config repository's pull request what it would do to every application.",
        sortOptions = false,
        abbreviateSynopsis = true)
final class ReviewCommand implements Callable<Integer> {
    private final ProcessEnvironment process;

    @Option(
            names = "--pull-request",
            paramLabel = "NUMBER",
            description = "The pull request, which gets a comment and a commit status. Default: $$CHANGE_ID.")
    @Nullable
    String pullRequest;

    @Option(
            names = "--head",
            paramLabel = "REVISION",
            description = "The branch to review, or the whole id of its commit. Default: the pull request's.")
    @Nullable
    String head;

    @Option(
            names = "--base",
            paramLabel = "BRANCH",
            description =
                    "The branch that it would be merged into. Default: the pull request's, or else the default branch.")
    @Nullable
    String base;

    @Option(
            names = {"-l", "--selector"},
            paramLabel = "LABELS",
            description = "Only applications with these labels, and their children. Default: all.")
    @Nullable
    String selector;

    @Option(
            names = "--ignore",
            paramLabel = "PATH",
            description =
                    "Leave this path out of every resource, such as /metadata/labels/helm.sh~1chart. May be repeated.")
    List<String> ignore = new ArrayList<>();

    @Option(
            names = "--preview-by-copy",
            description =
                    "Render new applications and changed specs with temporary applications, which are never synced.")
    boolean previewByCopy;

    @Option(names = "--plan", description = "Show the review, and post nothing.")
    boolean plan;

    @Mixin
    ReviewGitFlags git;

    @Mixin
    ReportFlags reporting;

    @Mixin
    ConnectionFlags connection;

    ReviewCommand(ProcessEnvironment process) {
        this.process = process;
    }

    @Override
    public Integer call() {
        return reporting.run(process, plan ? RunAction.PLAN : RunAction.REVIEW, () -> {
            GitAccess access = git.access(process);
            ReviewedRevision revision =
                    ReviewedRevision.of(access.url(), head, base, pullRequest, process.environment());
            return new ReviewOperation(
                    connection.connection(process),
                    access,
                    revision,
                    new ReviewOptions(
                            selector,
                            ignore,
                            previewByCopy,
                            process.variable("BUILD_URL").orElse(null)));
        });
    }
}
