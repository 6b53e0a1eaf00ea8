package io.jenkins.plugins.gitopsapply.cli.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.cli.ProcessEnvironment;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TerminalConsoleTest {
    private static final String ERASE = "\r\u001B[2K";

    private final StringWriter screen = new StringWriter();

    @TempDir
    Path folder;

    private Optional<TerminalConsole> standardOutput(Map<String, String> variables) {
        var out = new PrintWriter(screen, true);
        return TerminalConsole.behind(
                out, new ProcessEnvironment(variables, folder, out, new PrintWriter(new StringWriter())));
    }

    @Test
    void aStatusReplacesTheLastOneAndIsErasedBeforeOtherText() {
        TerminalConsole console = standardOutput(Map.of("GITOPS_APPLY_TERMINALS", "12", "NO_COLOR", "1"))
                .orElseThrow();

        console.remind("web is Progressing.\n  0 of 3 replicas");
        console.remind("web is Progressing.\n  1 of 3 replicas");
        console.printPlan("+ create");

        assertThat(screen.toString().split(Pattern.quote(ERASE), -1))
                .satisfiesExactly(
                        before -> assertThat(before).isEmpty(),
                        first -> assertThat(first)
                                .contains("web is Progressing. 0 of 3 replicas")
                                .doesNotContain("\n"),
                        second -> assertThat(second).contains("1 of 3").doesNotContain("\n", "\u001B[2m"),
                        text -> assertThat(text).isEqualTo("+ create" + System.lineSeparator()));
    }

    @Test
    void aPipeOrADumbTerminalGetsPlainText() {
        assertThat(standardOutput(Map.of("GITOPS_APPLY_TERMINALS", "2"))).isEmpty();
        assertThat(standardOutput(Map.of("GITOPS_APPLY_TERMINALS", "12", "TERM", "dumb")))
                .isEmpty();
    }
}
