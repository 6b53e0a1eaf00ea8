package io.jenkins.plugins.gitopsapply.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.flux.render.FluxVersion;
import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.FluxNamespace;
import io.jenkins.plugins.gitopsapply.lab.GiteaRepository;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.lab.SshRepository;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;

@ResourceLock(value = FluxCluster.LOCK, mode = ResourceAccessMode.READ)
class FluxCommandTest {
    @TempDir
    Path folder;

    private final String namespace = Lab.unique("flux");

    private String[] flux(String verb, String url, String... more) {
        Stream<String> common = Stream.of(
                "flux",
                verb,
                "--url",
                url,
                "--path=clusters/prod",
                "-n",
                namespace,
                "--components=source-controller,kustomize-controller",
                "--version=latest",
                "--manifests",
                Lab.setting("FLUX_RELEASES"));
        return Stream.concat(common, Stream.of(more)).toArray(String[]::new);
    }

    @Test
    void plansAndAppliesWithTheFlagsAndVariablesOfFlux() {
        var repository = new GiteaRepository();
        Terminal terminal = new Terminal(folder)
                .set("KUBECONFIG", Lab.setting("FLUX_KUBECONFIG"))
                .set("GIT_PASSWORD", GiteaRepository.token())
                .set("GIT_PULL_PASSWORD", "read-only-token");
        String[] flags = {
            "--token-auth",
            "--silent",
            "--ca-file",
            Lab.setting("CA"),
            "--network-policy=false",
            "--toleration-keys=gpu",
            "--no-wait",
            "--detailed-exitcode",
            "--image-pull-secret=images",
            "--registry-creds=robot:with:colon",
            "--author-email=ops@example.com"
        };

        Program plan = terminal.run(flux("plan", repository.url(), flags));
        Program apply = terminal.run(flux("apply", repository.url(), flags));

        assertThat(plan.exitCode()).as(plan.errors()).isEqualTo(2);
        assertThat(plan.output() + apply.succeeded())
                .doesNotContain(GiteaRepository.token(), "read-only-token", "with:colon", "NetworkPolicy");
        assertThat(terminal.run(flux("plan", repository.url(), flags)).succeeded())
                .contains("Plan: no changes");
        assertThat(repository.git("log", "--format=%an <%ae>", "main")).isEqualTo("Flux <ops@example.com>");
        assertThat(FluxCluster.secret(namespace, "flux-system")).containsEntry("password", "read-only-token");
        assertThat(FluxCluster.secret(namespace, "images").get(".dockerconfigjson"))
                .contains("\"password\":\"with:colon\"");
        assertThat(terminal.run(flux("plan", repository.url(), "--destroy", "--keep-git-files"))
                        .succeeded())
                .contains("delete Namespace \"" + namespace + "\"")
                .doesNotContain("delete File");
    }

    @Test
    void reconcilesByLabelAndNamesItsOwnFlags() {
        ConfigRepository repository = ConfigRepository.withDeployment();
        Terminal terminal = new Terminal(folder).set("KUBECONFIG", Lab.setting("FLUX_KUBECONFIG"));
        try (var flux = new FluxNamespace()) {
            flux.follow(repository.url());
            flux.deploy("staging", "staging");
            flux.patch("Kustomization", "staging", "metadata: {labels: {team: shop}}");
            String commit = repository.commit(Map.of("staging/kustomization.yaml", ConfigRepository.overlay("2")));

            terminal.run("flux", "reconcile", "-l", "team=shop", "-n", flux.name(), "--revision", commit)
                    .succeeded();

            assertThat(flux.image("web")).endsWith(":2");
        }
        assertThat(terminal.run("flux", "reconcile", "hr/shop/web", "--no-request", "--reset")
                        .errors())
                .contains("--reset is part of a request, which --no-request");
        assertThat(terminal.run("flux", "reconcile", "web").errors()).contains("does not name a Flux object");
    }

    /** In a JVM of its own, since JGit and MINA would read the real environment. */
    @Test
    void ignoresTheMachinesGitAndSshSettingsAndWritesNone() throws IOException {
        var repository = new SshRepository();
        Path home = Files.createDirectories(folder.resolve("home/.ssh")).getParent();
        Files.writeString(folder.resolve("home/.ssh/config"), "Host *\n  Port 1\n  User nobody\n");
        Files.writeString(folder.resolve("home/.gitconfig"), "[commit]\ngpgsign = true\n[broken\n");
        String[] command = flux(
                "apply",
                repository.url(),
                "--no-wait",
                "--kubeconfig",
                Lab.setting("FLUX_KUBECONFIG"),
                "--private-key-file",
                Lab.setting("DIR") + "/openssh/deploy",
                "--known-hosts-file",
                Lab.setting("DIR") + "/openssh/known_hosts");

        Program apply = new Terminal(folder)
                .set("HOME", String.valueOf(home))
                .set("XDG_CACHE_HOME", folder + "/cache")
                .set("GIT_SSH", "/bin/false")
                .runInOwnJvm(Main.class, List.of("-Duser.home=" + home), command);

        assertThat(apply.succeeded()).contains("Pushed " + repository.head().substring(0, 7) + " to the branch main");
        assertThat(apply.errors()).doesNotContain("SLF4J");
        try (Stream<Path> files = Files.walk(home)) {
            assertThat(files.filter(Files::isRegularFile).map(file -> String.valueOf(file.getFileName())))
                    .containsOnly("config", ".gitconfig");
        }
    }

    @Test
    void asksForAVerbAndAKubeconfig() {
        var terminal = new Terminal(folder).set("HOME", folder.toString());

        assertThat(terminal.run("flux").errors()).contains("gitops-apply flux --help");
        assertThat(terminal.run(flux("plan", "https://localhost/fleet")).errors())
                .startsWith("No kubeconfig was found.");
        assertThat(terminal.run("flux", "apply", "--help").succeeded())
                .contains("--review-branch", FluxVersion.DEFAULT.toString());
    }
}
