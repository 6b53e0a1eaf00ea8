package io.jenkins.plugins.gitopsapply.argocd.client;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.net.Cache;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Doubts the first answers of an API server that was away. Argo CD answers before it has loaded its RBAC policy and its
 * caches, and until then it denies requests and leaves objects out of lists.
 */
record RestartGuard(String url, Deadline deadline) {
    /** Argo CD 3.4 was seen to need up to 50 ms, on a busy machine. */
    private static final Duration SETTLING = Duration.ofSeconds(1);

    /** Kept by address, since each look of a wait has a client of its own. */
    private static final Cache<String, Outage> OUTAGES = new Cache<>(Duration.ofMinutes(5));

    /** Makes a request, and remembers if Argo CD was not there to answer it. */
    <T> T watch(Supplier<T> request) {
        try {
            return request.get();
        } catch (Failure e) {
            if (e.isTransient() && !(e instanceof ApiError error && error.fromArgoCd())) {
                OUTAGES.put(url, new Outage());
            }
            throw e;
        }
    }

    /**
     * An accepted write or a whole object proves itself. For any other answer, this waits until the server has settled.
     * Then it repeats a read, and leaves a write to its caller, who must read first.
     */
    JsonNode ask(boolean writes, Supplier<JsonNode> request) {
        Optional<Outage> outage = OUTAGES.find(url).filter(each -> !each.over());
        if (outage.isEmpty()) {
            return watch(request);
        }
        try {
            JsonNode answer = watch(request);
            Duration unsettled = outage.get().answered();
            if (writes || !Json.text(answer, "/metadata/name").isEmpty()) {
                return answer;
            }
            deadline.sleep(unsettled);
        } catch (ApiError e) {
            if (e.isTransient()) {
                throw e;
            }
            deadline.sleep(outage.get().answered());
            if (writes) {
                throw new TransientFailure(e);
            }
        }
        return watch(request);
    }

    private static final class Outage {
        private @Nullable Deadline settled;

        /** Notes that the server has answered, and returns how long it is until all that it says can be believed. */
        synchronized Duration answered() {
            if (settled == null) {
                settled = Deadline.after(SETTLING);
            }
            return settled.remaining();
        }

        synchronized boolean over() {
            return settled != null && settled.expired();
        }
    }
}
