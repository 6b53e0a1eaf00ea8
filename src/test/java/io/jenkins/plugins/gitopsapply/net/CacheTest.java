package io.jenkins.plugins.gitopsapply.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CacheTest {
    private final Cache<String, String> cache = new Cache<>(Duration.ofHours(1));

    @Test
    void makesAValueOnceUntilItExpires() {
        var expired = new Cache<String, String>(Duration.ZERO);
        cache.get("key", () -> "first");
        expired.get("key", () -> "first");

        assertThat(cache.get("key", () -> "second")).isEqualTo("first");
        assertThat(expired.get("key", () -> "second")).isEqualTo("second");
    }

    @Test
    void removesAValueOnlyIfNoOtherHasReplacedIt() {
        cache.put("key", "renewed");

        cache.forget("key", "refused");
        assertThat(cache.find("key")).contains("renewed");
        cache.forget("key", "renewed");
        assertThat(cache.find("key")).isEmpty();
    }

    @Test
    void aCallerDoesNotWaitForAnotherThatIsMakingTheSameValue() {
        String slow = cache.get(
                "key",
                () -> CompletableFuture.supplyAsync(() -> cache.get("key", () -> "fast"), Threads.workers())
                        .orTimeout(2, TimeUnit.MINUTES)
                        .join());

        assertThat(slow).isEqualTo("fast");
    }

    @Test
    void doesNotGrowWithoutLimit() {
        IntStream.range(0, 1000).forEach(i -> cache.put("key" + i, "value"));

        assertThat(IntStream.range(0, 1000)
                        .filter(i -> cache.find("key" + i).isPresent())
                        .count())
                .isBetween(1L, 100L);
    }
}
