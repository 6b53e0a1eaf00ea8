package io.jenkins.plugins.gitopsapply.cli.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.argocd.token.Roles;
import io.jenkins.plugins.gitopsapply.argocd.token.Token;
import io.jenkins.plugins.gitopsapply.lab.Cluster;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Replaces a kept token, beside one that belongs to someone else. */
final class TokenScenario extends Scenario {
    private final String project = Roles.newProject("ci");
    private final String theirs = Roles.issue(project, "ci");
    private final String old;
    private final String server;

    TokenScenario(Path folder, FaultInjector injector) throws IOException {
        super(folder, injector);
        terminal.set("ARGOCD_AUTH_TOKEN", Lab.setting("CI_TOKEN"));
        terminal.run(renew(Lab.setting("ARGOCD"), "1h").toArray(String[]::new)).succeeded();
        old = stored();
        server = "http://" + proxy("argocd", Lab.setting("ARGOCD"));
    }

    private List<String> renew(String address, String lifetime) {
        return List.of(
                "token",
                "renew",
                "--project",
                project,
                "--role",
                "ci",
                "--file",
                "token",
                "--expires-in",
                lifetime,
                "--server",
                address);
    }

    private String stored() {
        try {
            return Files.readString(folder.resolve("token")).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    List<String> arguments() {
        return renew(server, "2h");
    }

    @Override
    boolean changed(JsonNode output) {
        return output.required("renewed").asBoolean();
    }

    @Override
    void checkNothingIsLost() {
        assertThat(Roles.works(theirs)).as("their token").isTrue();
        assertThat(Roles.works(stored())).as("the stored token").isTrue();
    }

    @Override
    void checkDoneOnce(boolean inOneRun) {
        assertThat(Roles.ids(project, "ci"))
                .containsExactlyInAnyOrder(
                        Token.parse(theirs).orElseThrow().id(),
                        Token.parse(stored()).orElseThrow().id());
        Roles.awaitRefusal(old);
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("token", "token.lock");
    }

    @Override
    void cleanUp() {
        Cluster.delete("appprojects", "argocd", project);
    }
}
