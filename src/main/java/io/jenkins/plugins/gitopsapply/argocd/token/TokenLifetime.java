package io.jenkins.plugins.gitopsapply.argocd.token;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNullElse;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.net.Durations;
import java.io.Serializable;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * How long a token lasts, and when a kept one is replaced. Null stands for never.
 *
 * @param renewBefore replace it when less than this is left
 * @param renewAfter replace it when it is older than this
 * @param overlap how long a replaced token stays valid
 */
@Restricted(NoExternalUse.class)
public record TokenLifetime(
        @Nullable Duration expiresIn,
        @Nullable Duration renewBefore,
        @Nullable Duration renewAfter,
        @Nullable Duration overlap)
        implements Serializable {
    /** The default for a token that is made for one job. */
    public static final String SHORT = "1h";

    private static final Pattern DAYS = Pattern.compile("(\\d{1,4})d");

    public TokenLifetime {
        if (expiresIn != null && expiresIn.toSeconds() == 0) {
            throw Failure.invalid(
                    argument("expiresIn") + " must be at least 1s, but is " + Durations.format(expiresIn) + ".",
                    "Raise it.");
        }
        if (renewBefore != null && expiresIn == null) {
            throw Failure.invalid(
                    argument("renewBefore") + " needs " + argument("expiresIn") + ": this token never expires.",
                    "Set " + argument("expiresIn") + ", or use " + argument("renewAfter") + ".");
        }
        if (renewBefore != null && expiresIn != null && renewBefore.compareTo(expiresIn) > 0) {
            throw Failure.invalid(
                    argument("renewBefore") + " (" + format(renewBefore) + ") must be less than "
                            + argument("expiresIn") + " (" + format(expiresIn) + ").",
                    "Change one of them.");
        }
    }

    /** A duration as Go writes it, whole days such as {@code 30d}, or {@code never}. */
    public static @Nullable Duration parse(String option, @Nullable String text) {
        if (text == null || text.equals("never")) {
            return null;
        }
        Matcher days = DAYS.matcher(text.strip());
        return Durations.require(option, days.matches() ? Integer.parseInt(days.group(1)) * 24 + "h" : text);
    }

    /** An overlap must end. */
    public static @Nullable Duration parseOverlap(@Nullable String text) {
        if ("never".equals(text)) {
            throw Failure.invalid(
                    argument("overlap") + " must be a duration, such as 1d.",
                    "Leave it out to revoke the replaced token at once.");
        }
        return parse(argument("overlap"), text);
    }

    /** Whole days as {@link #parse} reads them. */
    private static String format(Duration duration) {
        return duration.toDays() > 0 && duration.equals(Duration.ofDays(duration.toDays()))
                ? duration.toDays() + "d"
                : Durations.format(duration);
    }

    /** Why a token is to be replaced now, if it is. */
    Optional<String> due(TokenRecord token, Instant now) {
        Duration age = Duration.between(Instant.ofEpochSecond(token.issuedAt()), now);
        long lasts = token.expiresAt() == 0 ? 0 : token.expiresAt() - token.issuedAt();
        if (lasts != (expiresIn == null ? 0 : expiresIn.toSeconds())) {
            return Optional.of("it was issued with another lifetime");
        }
        if (token.expired(now)) {
            return Optional.of("it has expired");
        }
        if (expiresIn != null && renewBefore != null && expiresIn.minus(age).compareTo(renewBefore) < 0) {
            return Optional.of("it has less than " + Durations.format(renewBefore) + " left");
        }
        return Optional.ofNullable(renewAfter)
                .filter(limit -> age.compareTo(limit) > 0)
                .map(limit -> "it is older than " + Durations.format(limit));
    }

    /** The replaced tokens that stay valid for now, each with the end of its overlap, which began when the next was issued. */
    Map<TokenRecord, Instant> overlapping(List<TokenRecord> replaced, TokenRecord current, Instant now) {
        var kept = new LinkedHashMap<TokenRecord, Instant>();
        for (TokenRecord token : replaced) {
            long next = replaced.stream()
                    .mapToLong(TokenRecord::issuedAt)
                    .filter(issuedAt -> issuedAt > token.issuedAt())
                    .min()
                    .orElse(current.issuedAt());
            Instant end = Instant.ofEpochSecond(next).plus(requireNonNullElse(overlap, Duration.ZERO));
            if (now.isBefore(end) && !token.expired(now)) {
                kept.put(token, end);
            }
        }
        return kept;
    }
}
