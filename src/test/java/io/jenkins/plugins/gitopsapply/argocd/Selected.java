package io.jenkins.plugins.gitopsapply.argocd;

import io.jenkins.plugins.gitopsapply.argocd.client.Connection;
import io.jenkins.plugins.gitopsapply.argocd.kind.Settings;
import io.jenkins.plugins.gitopsapply.argocd.promotion.RollBackApplications;
import io.jenkins.plugins.gitopsapply.argocd.promotion.Selection;
import io.jenkins.plugins.gitopsapply.argocd.promotion.SyncApplications;
import io.jenkins.plugins.gitopsapply.argocd.promotion.SyncRequest;
import io.jenkins.plugins.gitopsapply.lab.Result;
import io.jenkins.plugins.gitopsapply.report.Action;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.run.Operation;
import io.jenkins.plugins.gitopsapply.run.Options;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Syncs and rolls back applications of the lab's Argo CD, as a front end would. */
public final class Selected {
    private final Selection selection;
    private final Set<Settings.Switch> switches = EnumSet.of(Settings.Switch.WAIT);
    private Connection connection = Argo.connection(Argo.token());
    private Action action = Action.APPLY;
    private Duration timeout = Duration.ofMinutes(2);
    private @Nullable String expectPlan;
    private Consumer<String> watcher = line -> {};

    private Selected(Selection selection) {
        this.selection = selection;
    }

    public static Selected named(String... names) {
        return new Selected(new Selection(List.of(names), null));
    }

    public static Selected labelled(String selector) {
        return new Selected(new Selection(List.of(), selector));
    }

    public Selected with(Settings.Switch... more) {
        switches.addAll(List.of(more));
        return this;
    }

    public Selected through(Connection value) {
        connection = value;
        return this;
    }

    public Selected within(int seconds) {
        timeout = Duration.ofSeconds(seconds);
        return this;
    }

    public Selected planning() {
        action = Action.PLAN;
        return this;
    }

    public Selected expecting(Report plan) {
        expectPlan = plan.digest();
        return this;
    }

    public Selected when(String words, Runnable act) {
        watcher = watcher.andThen(Result.once(words, act));
        return this;
    }

    public Result sync() {
        return sync(new SyncRequest(null, List.of(), List.of(), false, false));
    }

    public Result sync(SyncRequest request) {
        return run(new SyncApplications(connection, selection, request, switches));
    }

    public Result rollBack() {
        return rollBack(null, null);
    }

    public Result rollBack(@Nullable Long historyId, @Nullable String revision) {
        return run(new RollBackApplications(connection, selection, historyId, revision, switches));
    }

    private Result run(Operation operation) {
        return Result.of(operation, new Options(action, timeout, expectPlan, null), watcher);
    }
}
