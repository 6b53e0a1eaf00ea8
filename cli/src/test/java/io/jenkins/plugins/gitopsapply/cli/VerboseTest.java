package io.jenkins.plugins.gitopsapply.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.Manifests;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Logging is set for a whole JVM, so each run has its own. */
class VerboseTest {
    @TempDir
    Path folder;

    @Test
    void showsEachRequestWithItsStatusAndTimeButNoSecret() throws IOException {
        String secret = Lab.unique("hidden");
        Files.writeString(folder.resolve("in.yaml"), Manifests.project("'${NAME}'", ""));
        Terminal terminal = new Terminal(folder).connected().set("NAME", secret);
        List<String> arguments = List.of("plan", "-f", "in.yaml", "--secret-var", "NAME", "-o", "json");

        Program verbose = terminal.runInOwnJvm(
                Main.class,
                List.of(),
                Stream.concat(arguments.stream(), Stream.of("--verbose")).toArray(String[]::new));

        assertThat(Json.text(Json.parse(verbose.succeeded()), "/outcome")).isEqualTo("succeeded");
        assertThat(verbose.errors())
                .containsPattern("debug: GET https://\\S+/api/version: 200 \\(\\d+ ms\\)")
                .containsPattern("debug: GET https://\\S+/api/v1/projects/\\(masked\\): 404 ")
                .doesNotContain(secret, Lab.setting("CI_TOKEN"));
        assertThat(terminal.runInOwnJvm(Main.class, List.of(), arguments.toArray(String[]::new))
                        .errors())
                .doesNotContain("debug:");
    }

    @Test
    void showsTheExceptionBehindAFailure() {
        Program run = new Terminal(folder)
                .connected()
                .runInOwnJvm(Main.class, List.of(), "get", "app", "--server-crt", "absent.pem", "--verbose");

        assertThat(run.errors())
                .contains(
                        "debug: Caused by: java.nio.file.NoSuchFileException",
                        "given as --server-crt, cannot be read.");
    }
}
