package io.jenkins.plugins.gitopsapply.cli.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.cli.Terminal;
import io.jenkins.plugins.gitopsapply.lab.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompletionCommandTest {
    @Test
    void bashCompletesACommandAndItsFlags(@TempDir Path folder) throws IOException {
        Files.writeString(
                folder.resolve("completion"),
                new Terminal(folder).run("completion").succeeded());
        var bash = new ProcessBuilder("bash", "-c", """
                source ./completion
                offer() { COMP_WORDS=("$@") COMP_CWORD=$(($# - 1)) COMP_LINE=$*; _complete_gitops-apply; echo "${COMPREPLY[*]}"; }
                offer gitops-apply prom
                offer gitops-apply flux apply --trust-on""").directory(folder.toFile());

        assertThat(Program.run(bash, "").succeeded().lines().map(String::strip))
                .containsExactly("promote", "--trust-on-first-use");
    }
}
