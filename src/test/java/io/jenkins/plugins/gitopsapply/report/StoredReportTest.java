package io.jenkins.plugins.gitopsapply.report;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.Promised;
import io.jenkins.plugins.gitopsapply.plan.Plan;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoredReportTest {
    @ParameterizedTest
    @CsvSource({"1/report.json, apply failed", "1/report-of-get.json, get succeeded"})
    void aReportOpensWholeAndIsWrittenWithEveryKey(String file, String title) {
        assertThat(Promised.openWhole(Json.parse(Promised.read(file)), Report.class)
                        .title())
                .endsWith(title);
    }

    /** A Pipeline may wait at an approval, with a digest, while the plugin is upgraded. */
    @Test
    void aPlanKeepsItsDigest() {
        Report report = Json.read(Promised.read("1/report.json"), Report.class);

        assertThat(Plan.of(requireNonNull(report.target()), List.of("goal"), report.changes())
                        .digest())
                .isEqualTo(report.digest());
    }
}
