package io.jenkins.plugins.gitopsapply.net;

import static java.util.Objects.requireNonNull;

import io.jenkins.plugins.gitopsapply.Failure;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Durations as Go writes them: {@code 90s}, {@code 1h30m}, {@code 1.5h}. */
@Restricted(NoExternalUse.class)
public final class Durations {
    private static final Pattern PART = Pattern.compile("(\\d{1,18}(?:\\.\\d{0,9})?|\\.\\d{1,9})(ns|us|µs|ms|s|m|h)");
    private static final Map<String, Long> NANOS = Map.of(
            "ns",
            1L,
            "us",
            1_000L,
            "µs",
            1_000L,
            "ms",
            1_000_000L,
            "s",
            1_000_000_000L,
            "m",
            60_000_000_000L,
            "h",
            3_600_000_000_000L);

    private Durations() {}

    public static Optional<Duration> parse(String text) {
        BigDecimal nanos = BigDecimal.ZERO;
        Matcher part = PART.matcher(text);
        int end = 0;
        while (part.region(end, text.length()).lookingAt()) {
            nanos = nanos.add(new BigDecimal(part.group(1))
                    .multiply(BigDecimal.valueOf(requireNonNull(NANOS.get(part.group(2))))));
            end = part.end();
        }
        boolean valid = end > 0 && end == text.length() && nanos.toBigInteger().bitLength() < Long.SIZE - 1;
        return valid ? Optional.of(Duration.ofNanos(nanos.longValue())) : Optional.empty();
    }

    /** The value of the named argument, which must be longer than zero. */
    public static Duration require(String argument, String text) {
        return parse(text.strip())
                .filter(duration -> !duration.isZero())
                .orElseThrow(() -> Failure.invalid(
                        argument + " \"" + text + "\" is not a duration above zero.",
                        "Write a number with a unit, such as 90s, 5m or 1h30m."));
    }

    public static String format(Duration duration) {
        if (duration.toSeconds() == 0) {
            return duration.toMillis() + "ms";
        }
        return part(duration.toHours(), "h")
                + part(duration.toMinutesPart(), "m")
                + part(duration.toSecondsPart(), "s");
    }

    private static String part(long count, String unit) {
        return count == 0 ? "" : count + unit;
    }
}
