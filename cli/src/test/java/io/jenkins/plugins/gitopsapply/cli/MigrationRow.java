package io.jenkins.plugins.gitopsapply.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A row of the table of commands in docs/migration.md.
 *
 * @param theirs one or more commands of the argocd program
 * @param notes the code in its notes
 */
record MigrationRow(List<String> theirs, String ours, List<String> notes) {
    private static final Pattern CODE = Pattern.compile("`([^`]+)`");
    private static final Pattern READS = Pattern.compile(".*\\b(get|list|diff|dry-run)\\b.*");

    static Stream<MigrationRow> all() throws IOException {
        return Files.readAllLines(Path.of("docs/migration.md")).stream()
                .dropWhile(line -> !line.startsWith("| `argocd` | `gitops-apply` |"))
                .skip(2)
                .takeWhile(line -> line.startsWith("|"))
                .map(line -> line.split("\\|", -1))
                .map(cells -> new MigrationRow(code(cells[1]), code(cells[2]).get(0), code(cells[4])));
    }

    private static List<String> code(String cell) {
        return CODE.matcher(cell).results().map(match -> match.group(1)).toList();
    }

    /** Argo CD rewrites a whole ConfigMap or Secret for these, and the argocd program then loses or fails beside other writers. */
    boolean writesSettings() {
        return theirs.get(0).matches("(cert|gpg|account) .*");
    }

    @Override
    public String toString() {
        return String.join(", ", theirs);
    }

    /** Runs the real argocd program on one set of objects, and ours on an equal set. */
    void check(Path left, Path right) throws IOException {
        String command = theirs.get(0);
        var withArgocd = new MigrationObjects(left, command, notes);
        var withOurs = new MigrationObjects(right, command, notes);
        JsonNode before = withOurs.state("");

        Program expected = withArgocd.argocd(theirs);
        Program actual = withOurs.gitopsApply(ours);

        boolean differs = command.startsWith("app diff");
        assertThat(expected.exitCode()).as(expected.errors()).isEqualTo(differs ? 1 : 0);
        assertThat(actual.exitCode()).as(actual.errors()).isEqualTo(differs ? 2 : 0);
        JsonNode after = withOurs.state(actual.output());
        // argocd returns before a deletion is complete.
        Deadline patience = Deadline.after(Duration.ofMinutes(1));
        while (!withArgocd.state(expected.output()).equals(after) && !patience.expired()) {
            patience.sleep(Duration.ofMillis(200));
        }
        assertThat(after).isEqualTo(withArgocd.state(expected.output()));
        if (READS.matcher(command).matches()) {
            assertThat(after).isEqualTo(before);
            assertThat(expected.output()).contains(withArgocd.finding());
            assertThat(actual.output()).contains(withOurs.finding());
        } else {
            assertThat(after).isNotEqualTo(before);
        }
    }
}
