package io.jenkins.plugins.gitopsapply.net;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Samples;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class DurationsTest {
    private static final Map<String, Duration> UNITS = Map.of(
            "h",
            Duration.ofHours(1),
            "m",
            Duration.ofMinutes(1),
            "s",
            Duration.ofSeconds(1),
            "ms",
            Duration.ofMillis(1),
            "us",
            Duration.ofNanos(1_000));

    @Test
    void aDurationIsTheSumOfItsParts() {
        Samples.forEach(500, samples -> {
            var text = new StringBuilder();
            Duration sum = Duration.ZERO;
            for (int parts = 1 + samples.below(4); parts > 0; parts--) {
                String unit = samples.pick("h", "m", "s", "ms", "us");
                int hundredths = samples.below(100_000);
                text.append(BigDecimal.valueOf(hundredths, 2)
                                .stripTrailingZeros()
                                .toPlainString())
                        .append(unit);
                sum = sum.plus(
                        requireNonNull(UNITS.get(unit)).multipliedBy(hundredths).dividedBy(100));
            }
            assertThat(Durations.parse(text.toString())).contains(sum);
        });
    }

    @Test
    void whatIsWrittenIsReadBack() {
        Samples.forEach(500, samples -> {
            Duration duration = samples.oneIn(4)
                    ? Duration.ofMillis(samples.below(1_000))
                    : Duration.ofSeconds(1L + samples.below(400_000));
            assertThat(Durations.parse(Durations.format(duration))).contains(duration);
        });
    }

    @Test
    void anythingElseIsRefusedOrAboveZero() {
        Samples.forEachAcceptingSome(2_000, samples -> {
            String text = samples.garbled(samples.pick("1h30m", "1.5s", "999999999999999999h", "2562047h", ".5ms"));
            Optional<Duration> accepted = Samples.unlessRefused(() -> Durations.require("timeout", text));
            accepted.ifPresent(duration -> {
                assertThat(text.strip()).matches("([\\d.]+[a-z]+)+");
                assertThat(Deadline.after(duration).remaining()).isBetween(Duration.ZERO, duration);
                assertThat(duration).isPositive();
            });
            return accepted.isPresent();
        });
    }
}
