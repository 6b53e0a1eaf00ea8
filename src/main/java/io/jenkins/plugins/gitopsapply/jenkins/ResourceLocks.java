package io.jenkins.plugins.gitopsapply.jenkins;

import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Makes the builds of this controller take turns at writing an object, since Argo CD lets the last writer win. */
public final class ResourceLocks {
    private static final Map<String, String> HOLDERS = new HashMap<>();

    private ResourceLocks() {}

    /** Takes all of the claims or none, so that two builds cannot each hold what the other needs. */
    public static <T> T holding(Set<String> claims, String build, RunContext context, Supplier<T> work) {
        context.await(() -> take(claims, build));
        try {
            return work.get();
        } finally {
            release(claims);
        }
    }

    private static synchronized Optional<String> take(Set<String> claims, String build) {
        Optional<String> obstacle = claims.stream()
                .filter(HOLDERS::containsKey)
                .findFirst()
                .map(claim -> "Waiting for its turn: " + HOLDERS.get(claim) + " is writing " + claim);
        if (obstacle.isEmpty()) {
            claims.forEach(claim -> HOLDERS.put(claim, build));
        }
        return obstacle;
    }

    private static synchronized void release(Set<String> claims) {
        HOLDERS.keySet().removeAll(claims);
    }
}
