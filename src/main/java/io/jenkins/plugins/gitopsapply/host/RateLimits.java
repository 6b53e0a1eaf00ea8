package io.jenkins.plugins.gitopsapply.host;

import io.jenkins.plugins.gitopsapply.net.Cache;
import io.jenkins.plugins.gitopsapply.net.Endpoint;
import io.jenkins.plugins.gitopsapply.net.HttpReply;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;

/** Remembers until when each host wants no requests with a credential. GitHub bans clients that go on sending. */
final class RateLimits {

    private static final Duration UNSTATED = Duration.ofMinutes(1);
    /** No host counts over a longer time. */
    private static final Duration LONGEST = Duration.ofHours(1);

    private static final Cache<Endpoint, Instant> PAUSED_UNTIL = new Cache<>(LONGEST);

    private RateLimits() {}

    /** @throws Throttled during a pause */
    static void check(Endpoint endpoint) {
        Instant now = Instant.now();
        Optional<Instant> until = PAUSED_UNTIL.find(endpoint).filter(now::isBefore);
        if (until.isPresent()) {
            throw new Throttled(endpoint.url(), Duration.between(now, until.get()));
        }
    }

    /** @throws Throttled if the host has refused this request for its rate limit */
    static void note(Endpoint endpoint, HttpReply reply) {
        boolean asksToWait = !reply.header("Retry-After").isEmpty();
        // GitHub's GraphQL refuses with 200, and its limit on creating content with 422.
        boolean refused = reply.status() == 429
                || (reply.status() == 200 && isUsedUp(reply) && reply.json().has("errors"))
                || (reply.status() == 422 && reply.text().contains("was submitted too quickly"))
                || (reply.status() == 503 && asksToWait)
                || (reply.status() == 403
                        && (asksToWait
                                || isUsedUp(reply)
                                || reply.text().toLowerCase(Locale.ROOT).contains("rate limit")));
        if (refused) {
            long seconds = asked(reply).orElse(UNSTATED).toSeconds();
            Duration pause = Duration.ofSeconds(Math.max(1, Math.min(seconds, LONGEST.toSeconds())));
            PAUSED_UNTIL.put(endpoint, Instant.now().plus(pause));
            throw new Throttled(endpoint.url(), pause);
        }
    }

    private static boolean isUsedUp(HttpReply reply) {
        return reply.header("X-RateLimit-Remaining").equals("0");
    }

    private static Optional<Duration> asked(HttpReply reply) {
        // The host's clock may differ from this machine's.
        Instant now = date(reply.header("Date")).orElseGet(Instant::now);
        String after = reply.header("Retry-After");
        return number(after)
                .map(Duration::ofSeconds)
                .or(() -> date(after)
                        .or(() -> number(reply.header(isUsedUp(reply) ? "X-RateLimit-Reset" : "RateLimit-Reset"))
                                .map(Instant::ofEpochSecond))
                        .map(end -> Duration.between(now, end)));
    }

    private static Optional<Long> number(String text) {
        return text.matches("\\d{1,12}") ? Optional.of(Long.valueOf(text)) : Optional.empty();
    }

    private static Optional<Instant> date(String text) {
        try {
            return Optional.of(ZonedDateTime.parse(text, DateTimeFormatter.RFC_1123_DATE_TIME)
                    .toInstant());
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }
}
