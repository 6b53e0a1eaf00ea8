package io.jenkins.plugins.gitopsapply.run;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** One run's locks on the objects that it writes. Argo CD lets the last writer win, so the runs of a JVM write one after another. */
@Restricted(NoExternalUse.class)
public final class ResourceLocks {
    private static final Map<String, String> OWNERS = new HashMap<>();

    private final Set<String> held = new HashSet<>();

    /** For work that is no run of the {@link RunDriver}. It holds this thread until it has the locks. */
    public static <T> T holding(Set<String> names, String owner, RunContext context, Supplier<T> work) {
        var locks = new ResourceLocks();
        context.await(() -> locks.tryLock(names, owner));
        try {
            return work.get();
        } finally {
            locks.unlock();
        }
    }

    /**
     * Takes all of the locks or none, so that two runs cannot each hold what the other needs.
     *
     * @return what is in the way, as a sentence without its full stop
     */
    Optional<String> tryLock(Set<String> names, String owner) {
        synchronized (OWNERS) {
            Optional<String> obstacle = names.stream()
                    .filter(OWNERS::containsKey)
                    .findFirst()
                    .map(name -> "Waiting for a lock: " + OWNERS.get(name) + " is writing " + name);
            if (obstacle.isEmpty()) {
                names.forEach(name -> OWNERS.put(name, owner));
                held.addAll(names);
            }
            return obstacle;
        }
    }

    void unlock() {
        synchronized (OWNERS) {
            OWNERS.keySet().removeAll(held);
            held.clear();
        }
    }
}
