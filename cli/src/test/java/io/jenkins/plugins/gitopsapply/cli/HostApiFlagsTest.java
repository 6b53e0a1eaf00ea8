package io.jenkins.plugins.gitopsapply.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import io.jenkins.plugins.gitopsapply.lab.GiteaRepository;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.lab.SshRepository;
import io.jenkins.plugins.gitopsapply.promote.ConfigRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HostApiFlagsTest {
    @TempDir
    Path folder;

    @Test
    void opensARequestWithATokenWhenGitUsesSsh() throws IOException {
        GiteaRepository gitea = new ConfigRepository().gitea();
        String key = SshRepository.newKey("-t ed25519 -N ''");
        gitea.addDeployKey(new GitCredential.SshKey("", key, "").publicKey(), false);
        Files.writeString(folder.resolve("key"), key);
        Files.writeString(folder.resolve("known_hosts"), GiteaRepository.knownHosts());
        String[] arguments = ("promote --path prod --image " + ConfigRepository.WEB
                        + ":2 --pull-request --merge no --verbose"
                        + " --private-key-file key --known-hosts-file known_hosts --git-host-kind gitea --url "
                        + gitea.sshUrl()
                        + " --api-url " + Lab.setting("GITEA") + " --ca-file " + Lab.setting("CA"))
                .split(" ");

        Program refused = new Terminal(folder).run(arguments);
        assertThat(refused.exitCode()).isNotZero();
        assertThat(refused.errors()).contains("only an SSH key", "Set GIT_API_TOKEN");
        assertThat(gitea.git("branch")).isEqualTo("* main");

        gitea.awaitFirstPush();
        String output = new Terminal(folder)
                .set("GIT_API_TOKEN", GiteaRepository.token())
                .run(arguments)
                .succeeded();
        assertThat(output).contains("/pulls/1").doesNotContain(GiteaRepository.token());
        assertThat(Json.text(gitea.api("PATCH", "pulls/1", "{}"), "/state")).isEqualTo("open");
    }
}
