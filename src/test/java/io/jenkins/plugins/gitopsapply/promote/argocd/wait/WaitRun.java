package io.jenkins.plugins.gitopsapply.promote.argocd.wait;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdLogin;
import io.jenkins.plugins.gitopsapply.argocd.selection.ApplicationSelection;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.lab.SteppedRun;
import io.jenkins.plugins.gitopsapply.promote.PromotionRun;
import io.jenkins.plugins.gitopsapply.promote.repository.GitAccess;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.Operation;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import io.jenkins.plugins.gitopsapply.run.RunState;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Waits for applications of the lab's Argo CD as a front end would, with an account that may only read. */
public final class WaitRun {
    private final ApplicationSelection selection;
    private ArgoCdLogin login = new ArgoCdLogin.TokenLogin(Lab.setting("VIEWER_TOKEN"));
    private GitAccess git = new GitAccess(null, null, List.of());
    private AwaitedState state = AwaitedState.HEALTHY;
    private @Nullable String revision;
    private List<String> images = List.of();
    private Consumer<String> watcher = line -> {};

    private WaitRun(ApplicationSelection selection) {
        this.selection = selection;
    }

    public static WaitRun named(String name) {
        return new WaitRun(new ApplicationSelection(List.of(name), null));
    }

    static WaitRun labelled(String selector) {
        return new WaitRun(new ApplicationSelection(List.of(), selector));
    }

    public WaitRun as(String token) {
        login = new ArgoCdLogin.TokenLogin(token);
        return this;
    }

    WaitRun readingGit() {
        git = new GitAccess(null, null, List.of(PromotionRun.login(Lab.setting("GITEA"))));
        return this;
    }

    WaitRun until(AwaitedState value) {
        state = value;
        return this;
    }

    WaitRun revision(String commit) {
        revision = commit;
        return this;
    }

    WaitRun image(String image) {
        images = List.of(image);
        return this;
    }

    /** Does something, once, at the moment when the console shows these words. */
    WaitRun when(String words, Runnable act) {
        watcher = watcher.andThen(RunResult.once(words, act));
        return this;
    }

    public RunResult run() {
        return RunResult.of(operation(), options(), watcher);
    }

    public SteppedRun stepped(RunLog log) {
        return new SteppedRun(operation(), options(), log);
    }

    /** Where a wait that must not end stands, after polls that each start from its stored state. */
    String staysWaiting(String words) {
        try (var log = new RunLog(line -> {})) {
            SteppedRun run = stepped(log);
            var last = new AtomicReference<>(run.start());
            Lab.await("the wait never said: " + words, () -> {
                RunState next = last.updateAndGet(
                        stored -> run.advance(stored, options().timeout()));
                assertThat(next.finished()).as(Json.write(next.report())).isFalse();
                return next.report().waits().stream()
                        .anyMatch(wait -> wait.summary().contains(words));
            });
            return run.timeOut(requireNonNull(last.get()));
        }
    }

    private Operation operation() {
        return new WaitOperation(ManifestRun.connection(login), selection, new WaitGoal(state, revision, images), git);
    }

    private static RunOptions options() {
        return RunOptions.of(RunAction.WAIT, Duration.ofMinutes(3));
    }
}
