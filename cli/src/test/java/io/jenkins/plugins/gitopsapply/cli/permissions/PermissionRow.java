package io.jenkins.plugins.gitopsapply.cli.permissions;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.lab.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * A row of the page's table.
 *
 * @param permissions each such as {@code applications, get}
 */
record PermissionRow(String task, List<String> permissions) {
    static List<PermissionRow> all() throws IOException {
        return Files.readAllLines(Path.of("docs/permissions.md")).stream()
                .dropWhile(line -> !line.startsWith("|---"))
                .skip(1)
                .takeWhile(line -> line.startsWith("|"))
                .map(line -> line.split("\\|", -1))
                .map(cells -> new PermissionRow(
                        cells[1].strip(),
                        Stream.of(cells[4].split(";", -1))
                                .map(permission -> permission.replace("`", "").strip())
                                .toList()))
                .toList();
    }

    boolean needsOverride() {
        return permissions.contains("applications, override");
    }

    /** The task is done with all the permissions, and not without any one of them. */
    void check(Path folder) {
        try (var account = new Account()) {
            TaskAttempt whole = attempt(account, permissions, folder);
            Program result = whole.runAs(account.token());
            assertThat(whole.isDoneBy(result))
                    .as("%s%n%s%s", task, result.output(), result.errors())
                    .isTrue();
            for (String withheld : permissions) {
                TaskAttempt partial = attempt(
                        account,
                        permissions.stream()
                                .filter(each -> !each.equals(withheld))
                                .toList(),
                        folder);
                Program refused = partial.runAs(account.token());
                assertThat(partial.isDoneBy(refused))
                        .as("%s does not need %s%n%s", task, withheld, refused.output())
                        .isFalse();
                assertThat(refused.errors())
                        .as("%s without %s", task, withheld)
                        .doesNotContain("Unexpected error", "Timed out");
            }
        }
    }

    private TaskAttempt attempt(Account account, List<String> granted, Path folder) {
        var attempt = new TaskAttempt(folder);
        Tasks.prepare(task, attempt);
        account.allowOnly(granted.stream().flatMap(attempt::policies).toList());
        return attempt;
    }

    @Override
    public String toString() {
        return task;
    }
}
