package io.jenkins.plugins.gitopsapply.argocd.sync;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.net.Durations;
import java.io.Serializable;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * How often Argo CD repeats a sync that fails, in place of the Application's {@code syncPolicy.retry}.
 *
 * @param backoff the first pause, in Go's notation; null for Argo CD's 5s. It doubles, up to three minutes or itself.
 */
@Restricted(NoExternalUse.class)
public record SyncRetry(int limit, @Nullable String backoff) implements Serializable {
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(3);

    public SyncRetry {
        if (limit < 0) {
            throw Failure.invalid(
                    argument("retryLimit") + " must be 0 or greater, but is " + limit + ".",
                    "Give a number of retries. Without a limit, the sync would go on after this run has ended.");
        }
        if (backoff != null) {
            backoff = Durations.require(argument("retryBackoff"), backoff).toMillis() + "ms";
        }
    }

    /** Null where neither is given. */
    public static @Nullable SyncRetry of(@Nullable Integer limit, @Nullable String backoff) {
        if (limit == null && backoff != null) {
            throw Failure.invalid(argument("retryBackoff") + " needs " + argument("retryLimit") + ".", "Add it.");
        }
        return limit == null ? null : new SyncRetry(limit, backoff);
    }

    /** The {@code retryStrategy} of a sync request. */
    JsonNode strategy() {
        ObjectNode strategy = Json.object().put("limit", limit);
        firstPause()
                .ifPresent(pause -> strategy.putObject("backoff")
                        .put("duration", backoff)
                        .put("maxDuration", Math.max(pause.toMillis(), LONGEST_PAUSE.toMillis()) + "ms"));
        return strategy;
    }

    String describe() {
        return limit == 0
                ? "A failed sync is not retried."
                : "A failed sync is retried " + (limit == 1 ? "once" : "up to " + limit + " times")
                        + firstPause()
                                .map(pause -> ", first after " + Durations.format(pause))
                                .orElse("") + ".";
    }

    private Optional<Duration> firstPause() {
        return Optional.ofNullable(backoff).flatMap(Durations::parse);
    }
}
