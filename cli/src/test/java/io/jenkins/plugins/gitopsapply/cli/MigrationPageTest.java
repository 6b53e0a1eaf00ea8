package io.jenkins.plugins.gitopsapply.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class MigrationPageTest {
    static Stream<MigrationRow> rows() throws IOException {
        return MigrationRow.all().filter(row -> !row.writesSettings());
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("rows")
    void ourCommandDoesWhatArgocdsDoes(MigrationRow row, @TempDir Path left, @TempDir Path right) throws IOException {
        row.check(left, right);
    }
}
