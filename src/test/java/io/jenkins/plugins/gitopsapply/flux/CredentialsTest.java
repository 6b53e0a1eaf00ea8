package io.jenkins.plugins.gitopsapply.flux;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.FluxCluster;
import io.jenkins.plugins.gitopsapply.lab.GiteaRepository;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.lab.RunResult;
import io.jenkins.plugins.gitopsapply.lab.SshRepository;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;

@ResourceLock(value = FluxCluster.LOCK, mode = ResourceAccessMode.READ)
class CredentialsTest {
    private final GiteaRepository repository = new GiteaRepository();
    private final BootstrapRun flux = new BootstrapRun(repository);

    private static PullCredentials pulling(GitCredential credential) {
        return new PullCredentials(true, null, credential, null, null);
    }

    private GitCredential.SshKey deployKey(boolean readOnly) {
        var key = new GitCredential.SshKey("", SshRepository.newKey("-t ecdsa -N ''"), "");
        repository.addDeployKey(key.publicKey(), readOnly);
        return key;
    }

    @Test
    void rotatesTheClustersOwnTokenAndShowsItMasked() {
        flux.pull = pulling(new GitCredential.Bearer("revoked-token"));
        assertThat(flux.applyAndWait().failure())
                .contains(
                        "GitRepository",
                        "is not Ready: GitOperationFailed",
                        "authentication required",
                        "logs deployment/source-controller")
                .doesNotContain("Timed out");

        String token = GiteaRepository.newToken("read:repository");
        flux.pull = pulling(new GitCredential.Bearer(token));
        RunResult rotated = flux.applyAndWait();

        assertThat(flux.changes(rotated)).containsExactly("update Secret flux-system");
        assertThat(rotated.everything())
                .contains("bearerToken: (masked, changed)")
                .doesNotContain(token, "revoked-token", "credential that pushes");
        assertThat(FluxCluster.secret(flux.namespace, "flux-system"))
                .containsOnlyKeys("bearerToken", "ca.crt")
                .containsEntry("bearerToken", token);
    }

    @Test
    void switchesFromHttpsToSshAndDropsOnlyItsOwnOldKeys() {
        flux.apply().succeeded();
        FluxCluster.patch("api/v1/namespaces/" + flux.namespace + "/secrets/flux-system", "stringData: {note: theirs}");
        flux.url = repository.sshUrl();
        flux.credential = deployKey(false);
        flux.knownHosts = "";

        assertThat(flux.changes(flux.applyAndWait()))
                .containsExactly("update File gotk-sync.yaml", "update GitRepository NS", "update Secret flux-system");

        assertThat(FluxCluster.secret(flux.namespace, "flux-system"))
                .containsOnlyKeys("identity", "identity.pub", "known_hosts", "note");
    }

    @Test
    void goesThroughReviewOnAProtectedBranchAndThenNeedsNoWriteAccess() {
        repository.api("POST", "contents/README.md", "{content: RmxlZXQK}");
        repository.api("POST", "branch_protections", "{rule_name: main}");
        GitCredential.SshKey reader = deployKey(true);
        flux.pull = new PullCredentials(true, repository.sshUrl(), reader, null, null);
        flux.knownHosts = "";
        assertThat(flux.apply().failure()).contains("rejected the push to main", "protected branch", "reviewBranch");

        flux.reviewBranch = "flux/prod";
        assertThat(flux.changes(flux.apply()))
                .containsExactly(
                        "create Branch flux/prod",
                        "create File gotk-components.yaml",
                        "create File gotk-sync.yaml",
                        "create File kustomization.yaml");
        RunResult waiting = flux.apply();
        assertThat(flux.changes(waiting)).isEmpty();
        assertThat(waiting.console()).contains("Merge it into main");
        assertThat(FluxCluster.hasNamespace(flux.namespace)).isFalse();

        repository.git("update-ref", "refs/heads/main", "flux/prod");
        flux.url = repository.sshUrl();
        flux.credential = reader;
        assertThat(flux.changes(flux.applyAndWait()))
                .contains("create Kustomization NS")
                .noneMatch(change -> change.contains("File"));

        flux.logLevel = "debug";
        assertThat(flux.apply().failure()).contains("The Git host refused the push", "not authorized to write");
    }

    @Test
    void storesAGitHubAppAsTheFluxProgramDoesAndLeavesAForeignSecretAlone() {
        String key = Lab.read("tls.key");
        flux.pull = new PullCredentials(
                true, null, null, new PullCredentials.GitHubApp("7", "42", "", "https://localhost/api/v3", key), null);
        flux.apply().succeeded();

        Map<String, String> stored = FluxCluster.secret(flux.namespace, "flux-system");
        JsonNode real = Cluster.tree(Program.run(
                        "",
                        "flux",
                        "create",
                        "secret",
                        "githubapp",
                        "app",
                        "--export",
                        "--app-id=7",
                        "--app-installation-id=42",
                        "--app-base-url=https://localhost/api/v3",
                        "--app-private-key=" + Lab.setting("DIR") + "/tls.key")
                .succeeded());
        assertThat(Json.tree(stored))
                .isEqualTo(real.withObjectProperty("stringData").put("ca.crt", Lab.certificate()));
        assertThat(Json.text(FluxCluster.get(FluxCluster.source(flux.namespace)), "/spec/provider"))
                .isEqualTo("github");

        flux.pull = new PullCredentials(false, null, null, null, null);
        assertThat(flux.plan()).noneMatch(change -> change.contains("Secret"));
    }
}
