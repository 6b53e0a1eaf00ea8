package io.jenkins.plugins.gitopsapply.argocd.check;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.net.Durations;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Iterator;
import java.util.Optional;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** When one sync window is open. Argo CD shifts the clock by the zone's present offset, and takes an unknown zone for UTC. */
@Restricted(NoExternalUse.class)
public record WindowSchedule(JsonNode window, Instant now) {
    /** How far ahead a start or an end is looked for. */
    private static final Duration HORIZON = Duration.ofDays(35);

    public boolean isOpen() {
        return starts(now.minus(duration()), now).findAny().isPresent();
    }

    /** Empty where it starts again before it ends, for as far as is looked. */
    public Optional<Instant> end() {
        Duration duration = duration();
        Instant end = now;
        Instant horizon = now.plus(HORIZON);
        for (Iterator<Instant> all = starts(now.minus(duration()), horizon).iterator(); all.hasNext(); ) {
            Instant start = all.next();
            if (start.isAfter(end)) {
                return Optional.of(end).filter(now::isBefore);
            }
            end = start.plus(duration);
        }
        // A long window may end after the horizon, and one that always starts again has begun just before it.
        return Optional.of(end)
                .filter(last -> last.isAfter(now)
                        && (last.isBefore(horizon) || !last.minus(duration()).isAfter(now)));
    }

    public Optional<Instant> nextStart() {
        return starts(now, now.plus(HORIZON)).findFirst();
    }

    private Stream<Instant> starts(Instant after, Instant until) {
        String zone = Json.text(window, "/timeZone");
        int offset = ZoneId.getAvailableZoneIds().contains(zone)
                ? ZoneId.of(zone).getRules().getOffset(now).getTotalSeconds()
                : 0;
        return CronSchedule.firings(
                        Json.text(window, "/schedule"), after.plusSeconds(offset), until.plusSeconds(offset))
                .map(minute -> minute.minusSeconds(offset));
    }

    private Duration duration() {
        return Durations.parse(Json.text(window, "/duration")).orElse(Duration.ZERO);
    }
}
