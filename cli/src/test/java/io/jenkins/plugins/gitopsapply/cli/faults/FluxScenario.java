package io.jenkins.plugins.gitopsapply.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.FluxControllers;
import io.jenkins.plugins.gitopsapply.lab.GiteaRepository;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.SshRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Bootstraps beside someone's commit and their key in Flux's Secret, and waits. */
final class FluxScenario extends Scenario {
    private static final String DEFINITION = """
            apiVersion: apiextensions.k8s.io/v1
            kind: CustomResourceDefinition
            metadata: {name: things.GROUP}
            spec:
              group: GROUP
              scope: Namespaced
              names: {kind: Thing, plural: things}
              versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
            """;

    private final String namespace = Lab.unique("flux");
    private final FluxControllers controllers = new FluxControllers(namespace);
    private final Map<String, String> flags = new TreeMap<>(Map.of(
            "--namespace",
            namespace,
            "--components",
            "source-controller,kustomize-controller",
            "--network-policy",
            "false",
            "--version",
            Lab.setting("FLUX_VERSION"),
            "--manifests",
            Lab.setting("FLUX_RELEASES"),
            "--kubeconfig",
            Lab.setting("FLUX_KUBECONFIG")));
    private final Function<String[], String> git;

    private FluxScenario(Path folder, FaultInjector injector, Function<String[], String> git) {
        super(folder, injector);
        this.git = git;
        FluxCluster.create("api/v1/namespaces", "metadata: {name: " + namespace + "}");
        FluxCluster.create(
                "api/v1/namespaces/" + namespace + "/secrets",
                "{metadata: {name: flux-system}, stringData: {theirs: kept}}");
    }

    /** Injects faults into Kubernetes and the download of the release. All cases share Flux's definitions, so each adds its own. */
    static Scenario inCluster(Path folder, FaultInjector injector) throws IOException {
        var repository = new SshRepository();
        FluxScenario flux = withKey(folder, injector, repository);
        repository.commit("main", Map.of(flux.namespace + "/things.yaml", DEFINITION.replace("GROUP", flux.group())));
        String kubernetes = Lab.setting("FLUX_KUBERNETES");
        Files.writeString(
                folder.resolve("kubeconfig"),
                FluxCluster.kubeconfig().replace(kubernetes, "http://" + flux.proxy("kubernetes", kubernetes)));
        flux.flags.put("--kubeconfig", "kubeconfig");
        flux.flags.put("--manifests", "http://" + flux.proxy("releases", Lab.setting("FLUX_RELEASES")) + "/");
        return flux;
    }

    /** Injects faults into OpenSSH. */
    static Scenario overSsh(Path folder, FaultInjector injector) throws IOException {
        var repository = new SshRepository();
        FluxScenario flux = withKey(folder, injector, repository);
        String real = Lab.setting("SSH").replaceFirst(".*@", "");
        String proxy = flux.proxy(FaultProxy.SSH, Lab.setting("SSH"));
        UnaryOperator<String> known = address -> address.replace("127.0.0.1", "[127.0.0.1]");
        Files.writeString(
                folder.resolve("known_hosts"),
                SshRepository.knownHosts().replace(known.apply(real), known.apply(proxy)),
                StandardOpenOption.APPEND);
        flux.flags.putAll(Map.of("--url", repository.url().replace(real, proxy), "--pull-url", repository.url()));
        return flux;
    }

    /** Injects faults into Gitea. */
    static Scenario overHttp(Path folder, FaultInjector injector) throws IOException {
        var repository = new GiteaRepository();
        repository.api("POST", "contents/README.md", "{content: RmxlZXQK}");
        var flux = new FluxScenario(folder, injector, repository::git);
        String gitea = "http://" + flux.proxy("git", Lab.setting("GITEA"));
        flux.terminal.set("GIT_PASSWORD", GiteaRepository.token());
        flux.flags.putAll(Map.of(
                "--url",
                repository.url().replace(Lab.setting("GITEA"), gitea),
                "--allow-insecure-http",
                "true",
                "--pull-url",
                repository.url(),
                "--ca-file",
                Lab.setting("CA")));
        return flux;
    }

    private static FluxScenario withKey(Path folder, FaultInjector injector, SshRepository repository)
            throws IOException {
        repository.commit("main", Map.of("README.md", "Fleet"));
        Files.writeString(folder.resolve("known_hosts"), SshRepository.knownHosts());
        var flux = new FluxScenario(folder, injector, repository::git);
        flux.flags.putAll(Map.of(
                "--url",
                repository.url(),
                "--private-key-file",
                Lab.setting("DIR") + "/openssh/deploy",
                "--known-hosts-file",
                "known_hosts"));
        return flux;
    }

    private String group() {
        return namespace + ".example.com";
    }

    private String git(String command) {
        return git.apply(command.split(" "));
    }

    @Override
    List<String> arguments() {
        return Stream.concat(
                        Stream.of("flux", "apply"), flags.entrySet().stream().map(Object::toString))
                .toList();
    }

    @Override
    void checkNothingIsLost() {
        assertThat(git("show main:README.md")).startsWith("Fleet");
        assertThat(FluxCluster.secret(namespace, "flux-system")).containsEntry("theirs", "kept");
    }

    @Override
    void checkDoneOnce(boolean inOneRun) {
        List<String> commits = git("rev-list main --author=Flux").lines().toList();
        assertThat(commits).hasSize(1);
        assertThat(Json.text(FluxCluster.get(FluxCluster.root(namespace)), "/status/lastAppliedRevision"))
                .endsWith(commits.get(0));
    }

    @Override
    void cleanUp() {
        controllers.close();
        FluxCluster.delete("apis/apiextensions.k8s.io/v1/customresourcedefinitions/things." + group());
        FluxCluster.delete("apis/apps/v1/namespaces/" + namespace + "/deployments");
    }
}
