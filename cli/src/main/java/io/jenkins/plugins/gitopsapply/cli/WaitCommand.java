package io.jenkins.plugins.gitopsapply.cli;

import io.jenkins.plugins.gitopsapply.argocd.selection.ApplicationSelection;
import io.jenkins.plugins.gitopsapply.cli.connection.ConnectionFlags;
import io.jenkins.plugins.gitopsapply.cli.git.GitReadFlags;
import io.jenkins.plugins.gitopsapply.cli.run.ReportFlags;
import io.jenkins.plugins.gitopsapply.promote.argocd.wait.AwaitedState;
import io.jenkins.plugins.gitopsapply.promote.argocd.wait.WaitGoal;
import io.jenkins.plugins.gitopsapply.promote.argocd.wait.WaitOperation;
import io.jenkins.plugins.gitopsapply.promote.repository.GitAccess;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code wait}. */
@Command(
        description = "Wait for applications, with only the permission to read them.",
        sortOptions = false,
        abbreviateSynopsis = true)
final class WaitCommand implements Callable<Integer> {
    private final ProcessEnvironment process;

    @Parameters(paramLabel = "APP", description = "Applications, as NAME or NAMESPACE/NAME. They need not exist yet.")
    List<String> names = new ArrayList<>();

    @Option(
            names = {"-l", "--selector"},
            paramLabel = "LABELS",
            description = "In place of names: a label selector, such as team=shop.")
    @Nullable
    String selector;

    @Option(
            names = "--revision",
            paramLabel = "COMMIT",
            description =
                    "Wait for this commit, or a later one that contains it. Default: the branch's head as of now.")
    @Nullable
    String revision;

    @Option(
            names = "--image",
            paramLabel = "IMAGE",
            description = "Wait until the live resources have this image. May be repeated.")
    List<String> images = new ArrayList<>();

    @Option(
            names = "--for",
            paramLabel = "STATE",
            description = "One of healthy, synced, suspended and deleted. Default: healthy, which includes synced.")
    String state = AwaitedState.HEALTHY.word();

    @Mixin
    GitReadFlags git;

    @Mixin
    ReportFlags reporting;

    @Mixin
    ConnectionFlags connection;

    WaitCommand(ProcessEnvironment process) {
        this.process = process;
    }

    @Override
    public Integer call() {
        return reporting.run(
                process,
                RunAction.WAIT,
                () -> new WaitOperation(
                        connection.connection(process),
                        new ApplicationSelection(names, selector),
                        new WaitGoal(AwaitedState.parse(state), revision, images),
                        revision == null ? new GitAccess(null, null, List.of()) : git.access(process)));
    }
}
