package io.jenkins.plugins.gitopsapply.argocd;

import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.selection.ApplicationSelection;
import io.jenkins.plugins.gitopsapply.argocd.selection.RollbackOperation;
import io.jenkins.plugins.gitopsapply.argocd.selection.SyncOperation;
import io.jenkins.plugins.gitopsapply.argocd.selection.SyncRequest;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOption;
import io.jenkins.plugins.gitopsapply.argocd.sync.DeployOptions;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.Operation;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Syncs and rolls back applications of the lab's Argo CD, as a front end would. */
public final class SelectionRun {
    private final ApplicationSelection selection;
    private final Set<DeployOption> switches = EnumSet.of(DeployOption.SYNC, DeployOption.WAIT);

    private ArgoCdConnection connection = ManifestRun.connection(ManifestRun.token());
    private RunAction action = RunAction.APPLY;
    private Duration timeout = Duration.ofMinutes(2);
    private @Nullable String expectPlan;
    private Consumer<String> watcher = line -> {};

    private SelectionRun(ApplicationSelection selection) {
        this.selection = selection;
    }

    public static SelectionRun named(String... names) {
        return new SelectionRun(new ApplicationSelection(List.of(names), null));
    }

    public static SelectionRun labelled(String selector) {
        return new SelectionRun(new ApplicationSelection(List.of(), selector));
    }

    public SelectionRun with(DeployOption... more) {
        switches.addAll(List.of(more));
        return this;
    }

    public SelectionRun through(ArgoCdConnection value) {
        connection = value;
        return this;
    }

    public SelectionRun within(int seconds) {
        timeout = Duration.ofSeconds(seconds);
        return this;
    }

    public SelectionRun planning() {
        action = RunAction.PLAN;
        return this;
    }

    public SelectionRun expecting(Report plan) {
        expectPlan = plan.digest();
        return this;
    }

    public SelectionRun when(String words, Runnable act) {
        watcher = watcher.andThen(RunResult.once(words, act));
        return this;
    }

    public RunResult sync() {
        return sync(new SyncRequest(null, List.of(), List.of(), false, false));
    }

    public RunResult sync(SyncRequest request) {
        return run(new SyncOperation(connection, selection, request, new DeployOptions(switches)));
    }

    public RunResult rollBack() {
        return rollBack(null, null);
    }

    public RunResult rollBack(@Nullable Long historyId, @Nullable String revision) {
        return run(
                new RollbackOperation(connection, selection, historyId, revision, false, new DeployOptions(switches)));
    }

    private RunResult run(Operation operation) {
        return RunResult.of(operation, new RunOptions(action, timeout, expectPlan, null), watcher);
    }
}
