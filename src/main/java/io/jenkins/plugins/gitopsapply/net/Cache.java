package io.jenkins.plugins.gitopsapply.net;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Keeps a few values for a while, so that the steps and polls of one JVM need not make them again. */
public final class Cache<K, V> {
    private static final int CAPACITY = 64;

    private final Duration lifetime;
    private final Map<K, Entry<V>> entries = new LinkedHashMap<>();

    public Cache(Duration lifetime) {
        this.lifetime = lifetime;
    }

    public synchronized Optional<V> find(K key) {
        entries.values().removeIf(entry -> entry.lifetime().expired());
        return Optional.ofNullable(entries.get(key)).map(Entry::value);
    }

    /** Callers that miss at the same time each make a value, so that none waits on another's deadline. */
    public V get(K key, Supplier<V> make) {
        return find(key).orElseGet(() -> put(key, make.get()));
    }

    public synchronized V put(K key, V value) {
        if (entries.size() >= CAPACITY) {
            entries.remove(entries.keySet().iterator().next());
        }
        entries.put(key, new Entry<>(value, Deadline.after(lifetime)));
        return value;
    }

    /** Forgets the value, unless another has taken its place. */
    public synchronized void forget(K key, V value) {
        if (find(key).filter(value::equals).isPresent()) {
            entries.remove(key);
        }
    }

    private record Entry<V>(V value, Deadline lifetime) {}
}
