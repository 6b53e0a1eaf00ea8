package io.jenkins.plugins.gitopsapply.argocd.check;

import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WindowScheduleTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 9 * * *   | 8h    | UTC        | 2026-03-04T17:00:00Z | 2026-03-05T09:00:00Z
            0 18 * * *  | 8h    | Asia/Tokyo | 2026-03-04T17:00:00Z | 2026-03-05T09:00:00Z
            0 0 * * 3-5 | 24h   | UTC        | 2026-03-07T00:00:00Z | 2026-03-05T00:00:00Z
            0 0 1 3 *   | 2400h | UTC        | 2026-06-09T00:00:00Z |
            * * * * *   | 1h    | UTC        |                      | 2026-03-04T12:01:00Z
            """)
    void tellsWhenAnOpenWindowEndsAndStartsAgain(
            String schedule, String duration, String zone, @Nullable Instant end, @Nullable Instant start) {
        var window = new WindowSchedule(
                Json.tree(Map.of("schedule", schedule, "duration", duration, "timeZone", zone)),
                Instant.parse("2026-03-04T12:00:30Z"));

        assertThat(window.isOpen()).isTrue();
        assertThat(window.end()).isEqualTo(Optional.ofNullable(end));
        assertThat(window.nextStart()).isEqualTo(Optional.ofNullable(start));
    }
}
