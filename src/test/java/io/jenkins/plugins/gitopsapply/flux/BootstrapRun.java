package io.jenkins.plugins.gitopsapply.flux;

import io.jenkins.plugins.gitopsapply.flux.render.InstallOptions;
import io.jenkins.plugins.gitopsapply.flux.render.ReleaseSource;
import io.jenkins.plugins.gitopsapply.git.CommitAuthor;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.git.GitRemote;
import io.jenkins.plugins.gitopsapply.git.HostTrust;
import io.jenkins.plugins.gitopsapply.kube.Kubeconfig;
import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.FluxControllers;
import io.jenkins.plugins.gitopsapply.lab.GiteaRepository;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.lab.SshRepository;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A request that a test adjusts before each run. It starts as a small Flux, in a namespace of its own. */
final class BootstrapRun {
    final String namespace = Lab.unique("flux");
    String url;
    GitCredential credential;
    String knownHosts = SshRepository.knownHosts();
    String path = "clusters/prod";
    String branch = "main";
    String interval = SyncSettings.DEFAULT_INTERVAL;
    String secretName = SyncSettings.DEFAULT_SECRET_NAME;
    String kubeconfig = FluxCluster.kubeconfig();
    String logLevel = "info";
    String imagePullSecret = "";
    String manifests = Lab.setting("FLUX_RELEASES");
    List<String> components = List.of("source-controller", "kustomize-controller");
    PullCredentials pull = new PullCredentials(true, null, null, null, null);
    Consumer<String> watcher = line -> {};
    Duration timeout = Duration.ofMinutes(3);

    @Nullable
    String version = Lab.setting("FLUX_VERSION");

    @Nullable
    String reviewBranch;

    @Nullable
    String kustomization;

    @Nullable
    String expectPlan;

    @Nullable
    String message;

    CommitOptions.@Nullable ReviewRequest pullRequest;

    boolean submodules;
    boolean waits;
    boolean adopt;
    boolean keep;
    boolean deleteUserObjects;

    BootstrapRun(SshRepository repository) {
        url = repository.url();
        credential = new GitCredential.SshKey("", SshRepository.key(), "");
    }

    BootstrapRun(GiteaRepository repository) {
        url = repository.url();
        credential = new GitCredential.Password(GiteaRepository.USER, GiteaRepository.token());
    }

    String file(String name) {
        return path + "/" + namespace + "/" + name;
    }

    static String kustomization(String rest) {
        return "resources: [gotk-components.yaml, gotk-sync.yaml]\n" + rest;
    }

    FluxBootstrap operation() {
        return new FluxBootstrap(
                new Kubeconfig(List.of(InputText.of("kubeconfig", kubeconfig)), null, null, null),
                new GitRemote(
                        url,
                        credential,
                        new HostTrust(Lab.certificate(), false, knownHosts, knownHosts.isEmpty(), List.of()),
                        null),
                new CommitOptions(
                        branch,
                        reviewBranch,
                        new CommitAuthor(CommitAuthor.DEFAULT_NAME, "", null),
                        message,
                        "[ci skip]",
                        pullRequest),
                new SyncSettings(path, interval, secretName, submodules, kustomization),
                pull,
                new ReleaseSource(version, manifests, Lab.setting("DIR"), null, null),
                new InstallOptions(
                        namespace,
                        components,
                        InstallOptions.DEFAULT_REGISTRY,
                        imagePullSecret,
                        "cluster.local",
                        logLevel,
                        true,
                        true,
                        List.of()),
                new BootstrapOptions(waits, adopt, keep, keep, deleteUserObjects));
    }

    RunResult run(RunAction action) {
        return RunResult.of(operation(), new RunOptions(action, timeout, expectPlan, null), watcher);
    }

    RunResult apply() {
        return run(RunAction.APPLY);
    }

    /** Applies, and waits while the controllers are simulated. */
    @SuppressWarnings("try")
    RunResult applyAndWait() {
        waits = true;
        try (var controllers = new FluxControllers(namespace)) {
            return apply();
        } finally {
            waits = false;
        }
    }

    /** What an apply would do, as "action Kind name". */
    List<String> plan() {
        return changes(run(RunAction.PLAN));
    }

    List<String> changes(RunResult result) {
        return changes(result.succeeded());
    }

    List<String> changes(Report report) {
        return report.effective().stream()
                .map(change -> change.action().word() + " " + change.kind() + " "
                        + change.name().replace(file(""), "").replace(namespace, "NS"))
                .toList();
    }
}
