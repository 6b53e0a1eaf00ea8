package io.jenkins.plugins.gitopsapply.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.token.Roles;
import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TokenCommandTest {
    @TempDir
    Path folder;

    @Test
    void createsListsAndRevokes() {
        String project = Roles.newProject("ci");
        Function<String, Program> token = command -> new Terminal(folder)
                .connected()
                .run(("token " + command + " --role ci --project " + project).split(" "));

        Program created = token.apply("create --expires-in 2d --name nightly");
        String secret = created.succeeded().strip();
        assertThat(Roles.works(secret)).isTrue();
        assertThat(created.errors()).contains("Issued the token nightly-").doesNotContain(secret);

        JsonNode listed = Json.parse(token.apply("list -o json").succeeded()).path(0);
        assertThat(Duration.between(
                        Instant.parse(Json.text(listed, "/issuedAt")), Instant.parse(Json.text(listed, "/expiresAt"))))
                .hasDays(2);

        token.apply("revoke --id " + Json.text(listed, "/id")).succeeded();
        Roles.awaitRefusal(secret);
        Program again = token.apply("revoke --id " + Json.text(listed, "/id"));
        assertThat(again.exitCode()).isZero();
        assertThat(again.errors()).contains("There is no token");
        assertThat(folder).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"list", "revoke --id some-id"})
    void aMisspeltProjectRoleOrAccountFailsAndNamesWhatExists(String command) {
        String project = Roles.newProject("deployer", "reader");
        Function<String, String> refusal = holder -> {
            Program result = new Terminal(folder).connected().run(("token " + command + " " + holder).split(" "));
            assertThat(result.exitCode()).isEqualTo(1);
            return result.errors();
        };

        assertThat(refusal.apply("--project " + project + " --role deploy"))
                .contains("has no role \"deploy\"", "deployer, reader", "Did you mean \"deployer\"?");
        assertThat(refusal.apply("--project " + project + "x --role deployer"))
                .contains("has no project \"" + project + "x\"", "Did you mean \"" + project + "\"?");
        assertThat(refusal.apply("--account nobody")).contains("has no account \"nobody\"", "ci, ", "viewer");
    }

    @Test
    void revokingAnotherRolesTokenFailsAndNamesThatRole() {
        String project = Roles.newProject("deployer", "reader");
        String secret = Roles.issue(project, "reader");
        String id = Roles.ids(project, "reader").get(0);

        Program result = new Terminal(folder)
                .connected()
                .run("token", "revoke", "--project", project, "--role", "deployer", "--id", id);

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.errors()).contains("belongs to the role \"reader\"");
        assertThat(Roles.ids(project, "reader")).containsExactly(id);
        Lab.await("the token does not work", () -> Roles.works(secret));
    }

    @ParameterizedTest
    @ValueSource(strings = {"text", "json"})
    void aTokenThatCannotBePrintedIsRevoked(String format) throws IOException {
        String project = Roles.newProject("ci");
        var errors = new StringWriter();
        Writer closed = Writer.nullWriter();
        closed.close();
        var shell = new ProcessEnvironment(
                Map.of("ARGOCD_SERVER", Lab.setting("ARGOCD"), "ARGOCD_AUTH_TOKEN", Lab.setting("CI_TOKEN")),
                folder,
                new PrintWriter(closed, true),
                new PrintWriter(errors, true));

        int exitCode = Main.run(shell, "token", "create", "--project", project, "--role", "ci", "-o", format);

        assertThat(Roles.ids(project, "ci")).isEmpty();
        assertThat(exitCode).isEqualTo(1);
        assertThat(errors.toString()).contains("Issued the token", "Revoked the token");
    }

    @Test
    void aTokenInAFileRenewsItself() throws IOException {
        String[] renew = "token renew --account viewer --file token -o json --expires-in 1h".split(" ");
        Terminal terminal = new Terminal(folder).connected();
        terminal.run(renew).succeeded();
        String first = Files.readString(folder.resolve("token")).strip();
        assertThat(Files.getPosixFilePermissions(folder.resolve("token")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(Json.parse(terminal.run(renew).succeeded()).path("renewed")).isEqualTo(BooleanNode.FALSE);

        renew[renew.length - 1] = "2h";
        Program renewed = terminal.set("ARGOCD_AUTH_TOKEN", first).run(renew);

        assertThat(Json.parse(renewed.succeeded()).path("renewed")).isEqualTo(BooleanNode.TRUE);
        String second = Files.readString(folder.resolve("token")).strip();
        assertThat(Roles.works(second)).isTrue();
        Roles.awaitRefusal(first);
        assertThat(renewed.output() + renewed.errors()).doesNotContain(first, second);

        assertThat(terminal.run("token renew --account viewer --file token --expires-in 3h --overlap never".split(" "))
                        .errors())
                .contains("--overlap must be a duration");
        Program overlapping = terminal.set("ARGOCD_AUTH_TOKEN", second)
                .run("token renew --account viewer --file token --expires-in 3h --overlap 1d".split(" "));
        assertThat(overlapping.errors()).contains("Leaving the replaced token");
        assertThat(Roles.works(second)).isTrue();
    }

    @Test
    void aTokenThatCannotBeStoredIsRevokedAndOtherFilesAreLeftAlone() throws IOException {
        String project = Roles.newProject("ci");
        Files.writeString(folder.resolve("notes"), "precious");
        Function<String, Program> renew = file -> new Terminal(folder)
                .connected()
                .run("token", "renew", "--project", project, "--role", "ci", "--expires-in", "1h", "--file", file);

        assertThat(renew.apply("no-folder/token").errors()).contains("cannot be written");
        assertThat(renew.apply("notes").errors()).contains("contains something other than");

        assertThat(Roles.ids(project, "ci")).isEmpty();
        assertThat(folder.resolve("notes")).hasContent("precious");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            token                                                              | Missing required subcommand
            token create                                                       | whose token is meant
            token create --project p                                           | whose token is meant
            token create --project p --role r --account a                      | whose token is meant
            token create --account a --expires-in 0s                           | is not a duration above zero
            token create --account a --expires-in 10ms                         | must be at least 1s
            token renew --account a --file f --expires-in 1h --renew-before 2h | (2h) must be less than
            token revoke --account a --id=                                     | --id is blank
            """)
    void badUsageExitsWithOneAndAClearMessage(String arguments, String message) {
        Program result = new Terminal(folder).run(arguments.split(" "));

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(result.errors()).contains(message).doesNotContain("\tat ");
    }
}
