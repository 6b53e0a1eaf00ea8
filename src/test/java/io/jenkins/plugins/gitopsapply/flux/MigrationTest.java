package io.jenkins.plugins.gitopsapply.flux;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.git.GitUrl;
import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.FluxControllers;
import io.jenkins.plugins.gitopsapply.lab.GiteaRepository;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.lab.SshRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;

/** Moving from the flux program or the Terraform provider makes no commit. */
@ResourceLock(value = FluxCluster.LOCK, mode = ResourceAccessMode.READ)
class MigrationTest {
    /** Runs the real {@code flux bootstrap git} to its end. */
    @SuppressWarnings("try")
    private static void runFlux(BootstrapRun flux, String... flags) {
        var command = new ArrayList<>(List.of(
                "flux",
                "bootstrap",
                "git",
                "--silent",
                "--url=" + flux.url,
                "--namespace=" + flux.namespace,
                "--path=" + flux.path,
                "--branch=" + flux.branch,
                "--components=" + String.join(",", flux.components)));
        command.addAll(List.of(flags));
        try (var controllers = new FluxControllers(flux.namespace)) {
            Program.run(Map.of("KUBECONFIG", Lab.setting("FLUX_KUBECONFIG"), "NO_PROXY", "*"), "", command)
                    .succeeded();
        }
    }

    @Test
    void writesWhatTheFluxProgramWritesOverSsh() {
        var theirs = new SshRepository();
        var flux = new BootstrapRun(theirs);
        runFlux(flux, "--private-key-file=" + Lab.setting("DIR") + "/openssh/deploy");
        flux.knownHosts = "";

        assertThat(flux.plan()).isEmpty();

        var ours = new SshRepository();
        flux.url = ours.url();
        flux.adopt = true;
        flux.apply().succeeded();
        assertThat(ours.files("main"))
                .isEqualTo(theirs.files("main"))
                .allSatisfy(path ->
                        assertThat(ours.file(path)).isEqualTo(theirs.file(path).replace(theirs.url(), ours.url())));
    }

    @Test
    void writesWhatTheFluxProgramWritesOverHttps() {
        var repository = new GiteaRepository();
        var flux = new BootstrapRun(repository);
        flux.path = "";
        flux.branch = "1.0";
        flux.interval = "90m";
        flux.secretName = "git";
        flux.submodules = true;
        flux.imagePullSecret = "registry";
        flux.pull = new PullCredentials(true, null, null, null, new GitCredential.Password("robot", "pull-images"));
        runFlux(
                flux,
                "--token-auth",
                "--username=" + GiteaRepository.USER,
                "--password=" + GiteaRepository.token(),
                "--ca-file=" + Lab.setting("CA"),
                "--interval=90m",
                "--secret-name=git",
                "--recurse-submodules",
                "--image-pull-secret=registry",
                "--registry-creds=robot:pull-images");

        assertThat(flux.plan()).isEmpty();
        assertThat(flux.operation()
                        .sync()
                        .render(flux.namespace, GitUrl.parse("url", flux.url), flux.branch, false)
                        .strip())
                .isEqualTo(repository.git("show", "1.0:" + flux.namespace + "/gotk-sync.yaml"));
    }

    /** The provider renders with the flux program's code, but sorts the components. */
    @Test
    void acceptsFilesInTheTerraformProvidersOrder(@TempDir Path folder) throws IOException {
        var repository = new SshRepository();
        var flux = new BootstrapRun(repository);
        String sorted = Program.run(
                        "",
                        "flux",
                        "install",
                        "--export",
                        "-n",
                        flux.namespace,
                        "--components=kustomize-controller,source-controller")
                .succeeded();
        Path file = Files.writeString(folder.resolve("export.yaml"), sorted);
        flux.components = List.of("kustomize-controller", "source-controller");
        flux.apply().succeeded();
        assertThat(repository.file(flux.file("gotk-components.yaml"))).isEqualTo(sorted);

        flux.components = List.of("source-controller", "kustomize-controller");
        flux.manifests = file.toString();
        flux.version = null;

        assertThat(flux.plan()).isEmpty();
    }
}
