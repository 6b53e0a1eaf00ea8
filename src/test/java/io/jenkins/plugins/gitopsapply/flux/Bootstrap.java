package io.jenkins.plugins.gitopsapply.flux;

import io.jenkins.plugins.gitopsapply.flux.render.Installation;
import io.jenkins.plugins.gitopsapply.flux.render.ReleaseSource;
import io.jenkins.plugins.gitopsapply.git.Author;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.git.HostTrust;
import io.jenkins.plugins.gitopsapply.git.Remote;
import io.jenkins.plugins.gitopsapply.kube.Kubeconfig;
import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.FluxControllers;
import io.jenkins.plugins.gitopsapply.lab.GiteaRepository;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Result;
import io.jenkins.plugins.gitopsapply.lab.SshRepository;
import io.jenkins.plugins.gitopsapply.manifest.Text;
import io.jenkins.plugins.gitopsapply.report.Action;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.run.Options;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A request that a test adjusts before each run. It starts as a small Flux, in a namespace of its own. */
final class Bootstrap {
    final String namespace = Lab.unique("flux");
    String url;
    GitCredential credential;
    String knownHosts = SshRepository.knownHosts();
    String path = "clusters/prod";
    String branch = "main";
    String interval = Sync.DEFAULT_INTERVAL;
    String secretName = Sync.DEFAULT_SECRET_NAME;
    String kubeconfig = FluxCluster.kubeconfig();
    String logLevel = "info";
    String imagePullSecret = "";
    String manifests = Lab.setting("FLUX_RELEASES");
    List<String> components = List.of("source-controller", "kustomize-controller");
    Pull pull = new Pull(true, null, null, null, null);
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

    boolean submodules;
    boolean waits;
    boolean adopt;
    boolean keep;
    boolean deleteUserObjects;

    Bootstrap(SshRepository repository) {
        url = repository.url();
        credential = new GitCredential.SshKey("", SshRepository.key(), "");
    }

    Bootstrap(GiteaRepository repository) {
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
                new Kubeconfig(List.of(Text.of("kubeconfig", kubeconfig)), null, null, null),
                new Remote(
                        url,
                        credential,
                        new HostTrust(Lab.certificate(), false, knownHosts, knownHosts.isEmpty(), List.of()),
                        null),
                new Commits(branch, reviewBranch, new Author(Author.DEFAULT_NAME, "", null), "[ci skip]"),
                new Sync(path, interval, secretName, submodules, kustomization),
                pull,
                new ReleaseSource(version, manifests, Lab.setting("DIR"), null, null),
                new Installation(
                        namespace,
                        components,
                        Installation.DEFAULT_REGISTRY,
                        imagePullSecret,
                        "cluster.local",
                        logLevel,
                        true,
                        true,
                        List.of()),
                new Choices(waits, adopt, keep, keep, deleteUserObjects));
    }

    Result run(Action action) {
        return Result.of(operation(), new Options(action, timeout, expectPlan, null), watcher);
    }

    Result apply() {
        return run(Action.APPLY);
    }

    /** Applies, and waits while the controllers are played. */
    @SuppressWarnings("try")
    Result applyAndWait() {
        waits = true;
        try (var controllers = new FluxControllers(namespace)) {
            return apply();
        } finally {
            waits = false;
        }
    }

    /** What an apply would do, as "action Kind name". */
    List<String> plan() {
        return changes(run(Action.PLAN));
    }

    List<String> changes(Result result) {
        return changes(result.succeeded());
    }

    List<String> changes(Report report) {
        return report.effective().stream()
                .map(change -> change.action().word() + " " + change.kind() + " "
                        + change.name().replace(file(""), "").replace(namespace, "NS"))
                .toList();
    }
}
