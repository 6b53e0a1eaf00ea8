package io.jenkins.plugins.gitopsapply.cli.faults;

import io.jenkins.plugins.gitopsapply.lab.Lab;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Names the requests of one run, alike in every run, and has a fault ready for one of them. */
final class FaultInjector {
    private final String target;
    private final Fault fault;
    private final Map<String, Integer> counts = new HashMap<>();
    private final Map<String, Duration> met = new LinkedHashMap<>();
    private final CompletableFuture<Boolean> answered = new CompletableFuture<>();
    private long start = System.nanoTime();
    private boolean armed = true;

    FaultInjector(String target, Fault fault) {
        this.target = target;
        this.fault = fault;
    }

    static FaultInjector none() {
        return new FaultInjector("", Fault.DROP_BEFORE);
    }

    synchronized void startClock() {
        start = System.nanoTime();
    }

    synchronized Optional<Fault> meet(String request) {
        if (!armed) {
            return Optional.empty();
        }
        String stable = Lab.withoutUnique(request).replaceAll("[0-9a-f]{12,}|(?<=%3A)\\d{4,}", "");
        String name = stable + " #" + counts.merge(stable, 1, Integer::sum);
        met.put(name, Duration.ofNanos(System.nanoTime() - start));
        return Optional.of(fault).filter(any -> name.equals(target));
    }

    /** From here on, the proxy only relays. */
    synchronized void disarm() {
        armed = false;
    }

    synchronized boolean injected() {
        return met.containsKey(target);
    }

    /** Each request so far, and how long after the start it came. */
    synchronized Map<String, Duration> requests() {
        return new LinkedHashMap<>(met);
    }

    /** Completes when the server has begun to answer the request that was injected. */
    CompletableFuture<Boolean> answered() {
        return answered;
    }
}
