package io.jenkins.plugins.gitopsapply.promote;

import io.jenkins.plugins.gitopsapply.argocd.ManifestRun;
import io.jenkins.plugins.gitopsapply.argocd.selection.ApplicationSelection;
import io.jenkins.plugins.gitopsapply.git.CommitAuthor;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.git.HostTrust;
import io.jenkins.plugins.gitopsapply.host.GitHostKind;
import io.jenkins.plugins.gitopsapply.host.HostSettings;
import io.jenkins.plugins.gitopsapply.host.request.MergeOptions;
import io.jenkins.plugins.gitopsapply.lab.GiteaRepository;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.promote.argocd.ArgoCdTargets;
import io.jenkins.plugins.gitopsapply.promote.edit.ImageReference;
import io.jenkins.plugins.gitopsapply.promote.repository.BuildIdentity;
import io.jenkins.plugins.gitopsapply.promote.repository.GitAccess;
import io.jenkins.plugins.gitopsapply.promote.repository.GitLogin;
import io.jenkins.plugins.gitopsapply.promote.wait.Checks;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Promotes to the lab's Argo CD through its Gitea, as a front end would. */
public final class PromotionRun {
    private final TargetSelection targets;
    private final List<ImageReference> images = new ArrayList<>();
    private final Map<String, String> set = new HashMap<>();
    private @Nullable TargetSelection from;
    private @Nullable WorkspaceFolder files;
    private boolean revert;
    private @Nullable String chartVersion;
    private GitAccess git = new GitAccess(null, null, List.of(login(Lab.setting("GITEA"))));
    private boolean waits = true;
    private Duration healthyFor = Duration.ZERO;
    private boolean revertOnFailure;
    private Checks checks = Checks.NONE;
    private @Nullable BuildIdentity build;
    private @Nullable String merge;
    private @Nullable String mergeTimeout;
    private Duration timeout = Duration.ofMinutes(3);
    private @Nullable String expectPlan;
    private Consumer<String> watcher = line -> {};

    public PromotionRun(TargetSelection targets) {
        this.targets = targets;
    }

    public static PromotionRun to(DeployedApplication... applications) {
        return new PromotionRun(selecting(applications));
    }

    public static PromotionRun toFolder(ConfigRepository repository, String path) {
        return new PromotionRun(new FolderTarget(path))
                .through(new GitAccess(repository.url(), null, List.of(login(repository.url()))));
    }

    private static TargetSelection selecting(DeployedApplication... applications) {
        return new ArgoCdTargets(
                ManifestRun.connection(ManifestRun.token()),
                new ApplicationSelection(
                        Stream.of(applications).map(DeployedApplication::name).toList(), null),
                null);
    }

    public static GitLogin login(String prefix) {
        return login(prefix, new GitCredential.Password(GiteaRepository.USER, GiteaRepository.token()));
    }

    public static GitLogin login(String prefix, GitCredential credential) {
        return new GitLogin(
                prefix,
                HostSettings.of(GitHostKind.GITEA),
                credential,
                new HostTrust(Lab.certificate(), true, "", true, List.of()),
                null,
                new CommitAuthor(GitLogin.DEFAULT_AUTHOR, "", null),
                false);
    }

    public PromotionRun tag(String tag) {
        return image(ConfigRepository.WEB + ":" + tag);
    }

    public PromotionRun image(String reference) {
        images.add(ImageReference.parse(reference));
        return this;
    }

    public PromotionRun set(String place, String value) {
        set.put(place, value);
        return this;
    }

    public PromotionRun from(DeployedApplication other) {
        return from(selecting(other));
    }

    public PromotionRun from(TargetSelection other) {
        from = other;
        return this;
    }

    public PromotionRun files(Path folder) {
        files = new LocalFolder(folder.toString(), true, ".");
        return this;
    }

    public PromotionRun chartVersion(String version) {
        chartVersion = version;
        return this;
    }

    public PromotionRun reverting() {
        revert = true;
        return this;
    }

    public PromotionRun through(GitAccess access) {
        git = access;
        return this;
    }

    public PromotionRun byPullRequest(String mode) {
        merge = mode;
        return this;
    }

    public PromotionRun mergedWithin(String duration) {
        mergeTimeout = duration;
        return this;
    }

    public PromotionRun withoutWaiting() {
        waits = false;
        return this;
    }

    public PromotionRun healthyFor(int seconds) {
        healthyFor = Duration.ofSeconds(seconds);
        return this;
    }

    public PromotionRun revertingOnFailure() {
        revertOnFailure = true;
        return this;
    }

    public PromotionRun checked(Checks outcome) {
        checks = outcome;
        return this;
    }

    public PromotionRun inBuild(int number) {
        build = new BuildIdentity(
                "shop/deploy", number, "https://jenkins.example.com/job/shop/job/deploy/" + number + "/", 0);
        return this;
    }

    public PromotionRun within(int seconds) {
        timeout = Duration.ofSeconds(seconds);
        return this;
    }

    public PromotionRun expecting(Report plan) {
        expectPlan = plan.digest();
        return this;
    }

    /** Does something, once, at the moment when the console shows these words. */
    public PromotionRun when(String words, Runnable act) {
        watcher = watcher.andThen(RunResult.once(words, act));
        return this;
    }

    public PromoteOperation operation() {
        return new PromoteOperation(
                targets,
                new RequestedEdits(images, set, chartVersion, from, files, revert),
                git,
                new PromoteOptions(
                        null,
                        waits,
                        healthyFor,
                        revertOnFailure,
                        false,
                        checks,
                        build,
                        MergeOptions.parse(merge != null, merge, mergeTimeout, waits)));
    }

    public RunOptions options(RunAction action) {
        return new RunOptions(action, timeout, expectPlan, null);
    }

    public RunResult plan() {
        return RunResult.of(operation(), options(RunAction.PLAN), watcher);
    }

    public RunResult apply() {
        return RunResult.of(operation(), options(RunAction.APPLY), watcher);
    }
}
