package io.jenkins.plugins.gitopsapply.net;

import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Supplier;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Keeps a few values for a while, so that the steps and polls of one JVM need not make them again. */
@Restricted(NoExternalUse.class)
public final class Cache<K, V> {
    private static final int CAPACITY = 64;

    private final ConcurrentMap<K, V> entries;

    public Cache(Duration lifetime) {
        entries = Caffeine.newBuilder()
                .maximumSize(CAPACITY)
                .expireAfterWrite(lifetime)
                // The default would start the common pool's threads for every short run of the command line.
                .executor(Runnable::run)
                .<K, V>build()
                .asMap();
    }

    public Optional<V> find(K key) {
        return Optional.ofNullable(entries.get(key));
    }

    /** Callers that miss at the same time each make a value, so that none has to wait until another's deadline. */
    public V get(K key, Supplier<V> make) {
        return find(key).orElseGet(() -> put(key, make.get()));
    }

    public V put(K key, V value) {
        entries.put(key, value);
        return value;
    }

    /** Removes the value, unless another has replaced it. */
    public void forget(K key, V value) {
        entries.remove(key, value);
    }
}
