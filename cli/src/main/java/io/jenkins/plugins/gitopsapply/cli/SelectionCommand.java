package io.jenkins.plugins.gitopsapply.cli;

import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.selection.ApplicationSelection;
import io.jenkins.plugins.gitopsapply.argocd.selection.RollbackOperation;
import io.jenkins.plugins.gitopsapply.argocd.selection.SyncOperation;
import io.jenkins.plugins.gitopsapply.argocd.selection.SyncRequest;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOptions;
import io.jenkins.plugins.gitopsapply.cli.connection.ConnectionFlags;
import io.jenkins.plugins.gitopsapply.cli.run.ReportFlags;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.Operation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sync} and {@code rollback}, which work on applications that exist. */
@Command(sortOptions = false, abbreviateSynopsis = true)
abstract class SelectionCommand implements Callable<Integer> {
    private final ProcessEnvironment process;

    @Parameters(paramLabel = "APP", description = "Applications, as NAME or NAMESPACE/NAME.")
    List<String> names = new ArrayList<>();

    @Option(
            names = {"-l", "--selector"},
            paramLabel = "LABELS",
            description = "In place of names: a label selector, such as team=shop.")
    @Nullable
    String selector;

    @Option(names = "--plan", description = "Show what it would do, and write nothing.")
    boolean plan;

    @Option(names = "--prune", description = "Delete resources that are no longer in the source.")
    boolean prune;

    @Option(
            names = "--wait",
            negatable = true,
            defaultValue = "true",
            fallbackValue = "true",
            description = "Whether to go on, after the sync, until all is healthy. Default: wait.")
    boolean await;

    @Mixin
    DeployFlags.SelectionDeployFlags deploy;

    @Mixin
    ReportFlags reporting;

    @Mixin
    ConnectionFlags connection;

    SelectionCommand(ProcessEnvironment process) {
        this.process = process;
    }

    abstract Operation operation(ArgoCdConnection server, ApplicationSelection selection, DeployOptions deploy);

    @Override
    public Integer call() {
        DeployOptions options = deploy.options(
                Map.of(DeployOption.SYNC, true, DeployOption.SYNC_PRUNE, prune, DeployOption.WAIT, await));
        return reporting.run(
                process,
                plan ? RunAction.PLAN : RunAction.APPLY,
                () -> operation(connection.connection(process), new ApplicationSelection(names, selector), options));
    }

    @Command(description = "Sync applications, and wait until they are healthy.")
    static final class SyncCommand extends SelectionCommand {
        @Option(
                names = "--revision",
                paramLabel = "REVISION",
                description = "Sync to this, and leave the spec's targetRevision as it is.")
        @Nullable
        String revision;

        @Option(
                names = "--sync-option",
                paramLabel = "NAME=VALUE",
                description = "Add to the application's sync options. May be repeated.")
        List<String> options = new ArrayList<>();

        @Option(
                names = "--resource",
                paramLabel = "GROUP:KIND:NAME",
                description = "Sync only this resource. May be repeated.")
        List<String> resources = new ArrayList<>();

        @Option(names = "--hard-refresh", description = "First have Argo CD render the manifests anew.")
        boolean hardRefresh;

        @Option(
                names = "--even-if-synced",
                description = "Also sync what is deployed already, which runs its hooks again.")
        boolean evenIfSynced;

        SyncCommand(ProcessEnvironment process) {
            super(process);
        }

        @Override
        Operation operation(ArgoCdConnection server, ApplicationSelection selection, DeployOptions deploy) {
            return new SyncOperation(
                    server,
                    selection,
                    new SyncRequest(revision, options, resources, hardRefresh, evenIfSynced),
                    deploy);
        }
    }

    @Command(description = "Put an earlier source and commit back into applications' specs, and sync them.")
    static final class RollbackCommand extends SelectionCommand {
        @Option(
                names = "--history-id",
                paramLabel = "ID",
                description = "The history entry to go back to. Default: the previous release.")
        @Nullable
        Long historyId;

        @Option(
                names = "--revision",
                paramLabel = "REVISION",
                description = "Go back to the latest release of this commit or targetRevision.")
        @Nullable
        String revision;

        @Option(
                names = "--adopt",
                description = "Go ahead although an ApplicationSet or parent application would revert it.")
        boolean adopt;

        RollbackCommand(ProcessEnvironment process) {
            super(process);
        }

        @Override
        Operation operation(ArgoCdConnection server, ApplicationSelection selection, DeployOptions deploy) {
            return new RollbackOperation(server, selection, historyId, revision, adopt, deploy);
        }
    }
}
