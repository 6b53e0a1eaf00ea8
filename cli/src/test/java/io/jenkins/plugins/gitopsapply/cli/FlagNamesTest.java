package io.jenkins.plugins.gitopsapply.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.Promised;
import io.jenkins.plugins.gitopsapply.cli.run.FlagNames;
import io.jenkins.plugins.gitopsapply.lab.Program;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

class FlagNamesTest {
    private static final Pattern NAMED = Pattern.compile("\\bargument\\(\\s*\"([^\"]*)\"");

    @TempDir
    Path folder;

    private static Set<String> namedByTheEngine() throws IOException {
        var names = new TreeSet<String>();
        try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                String source = Files.readString(file);
                if (!source.contains("package io.jenkins.plugins.gitopsapply.jenkins")) {
                    NAMED.matcher(source).results().forEach(named -> names.add(named.group(1)));
                }
            }
        }
        return names;
    }

    private static Stream<CommandSpec> withSubcommands(CommandSpec command) {
        return Stream.concat(
                Stream.of(command),
                command.subcommands().values().stream().flatMap(each -> withSubcommands(each.getCommandSpec())));
    }

    @Test
    void everyArgumentThatAMessageNamesExistsInAStepAndInACommand() throws IOException {
        var nowhere = new PrintWriter(Writer.nullWriter());
        CommandLine program = Main.commandLine(new ProcessEnvironment(Map.of(), folder, nowhere, nowhere));
        Set<String> named = namedByTheEngine();

        assertThat(named).contains("maxDeletes");
        assertThat(Promised.read("steps.txt").lines().map(line -> line.split(" ", -1)[1]))
                .containsAll(named);
        assertThat(withSubcommands(program.getCommandSpec())
                        .flatMap(command -> FlagNames.of(command).spellings().keySet().stream()))
                .containsAll(named);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            apply -f a.yaml --owner o --max-deletes -1 | --max-deletes must be 0 or greater, but is -1.
            apply -f a.yaml --prune | --prune needs --owner:
            apply -f a.yaml --sync-prune | --sync-prune needs --sync
            sync web --expect-plan x | --expect-plan "x" is not
            token renew --account a --file t --expires-in 30d --renew-before 31d | --renew-before (31d) must be less than --expires-in (30d).
            """)
    void aMessageNamesTheFlag(String command, String message) {
        Program run = new Terminal(folder)
                .set("ARGOCD_SERVER", "127.0.0.1:1")
                .set("ARGOCD_AUTH_TOKEN", "unused")
                .run(command.split(" "));

        assertThat(run.errors()).startsWith(message);
    }

    @Test
    void theReportHasTheFlagAndTheErrorsCode() {
        JsonNode report = Json.parse(new Terminal(folder)
                .set("ARGOCD_SERVER", "127.0.0.1:1")
                .set("ARGOCD_AUTH_TOKEN", "unused")
                .run("plan", "-f", "a.yaml", "--prune", "-o", "json")
                .output());

        assertThat(Json.text(report, "/error/remedy")).isEqualTo("Add --owner.");
        assertThat(Json.text(report, "/error/code")).isEqualTo("invalid-input");
    }
}
