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
 * Does not trust the first answers of an API server that was unavailable. Argo CD answers before it has loaded its RBAC policy and its
 * caches, and until then it denies requests and leaves objects out of lists.
 */
record RestartGuard(String url, Deadline deadline) {
    /** Argo CD gives no sign that it has finished loading. That takes tens of milliseconds, so this allows for a busy server. */
    private static final Duration STARTUP_TIME = Duration.ofSeconds(1);

    /** Kept by address, since each poll of a wait has a client of its own. */
    private static final Cache<String, Outage> OUTAGES = new Cache<>(Duration.ofMinutes(5));

    /** Makes a request, and remembers if Argo CD was not there to answer it. */
    <T> T recordingOutages(Supplier<T> request) {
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
     * An accepted write or a whole object can be trusted. For any other answer, this waits until the server has started fully.
     * Then it repeats a read, and leaves a write to its caller, who must read first.
     */
    JsonNode call(boolean writes, Supplier<JsonNode> request) {
        Optional<Outage> outage = OUTAGES.find(url).filter(each -> !each.over());
        if (outage.isEmpty()) {
            return recordingOutages(request);
        }
        try {
            JsonNode answer = recordingOutages(request);
            Duration remaining = outage.get().answered();
            if (writes || !Json.text(answer, "/metadata/name").isEmpty()) {
                return answer;
            }
            deadline.sleep(remaining);
        } catch (ApiError e) {
            if (e.isTransient()) {
                throw e;
            }
            deadline.sleep(outage.get().answered());
            if (writes) {
                throw new TransientFailure(e);
            }
        }
        return recordingOutages(request);
    }

    private static final class Outage {
        private @Nullable Deadline started;

        /** Notes that the server has answered, and returns how long it is until all its answers can be trusted. */
        synchronized Duration answered() {
            if (started == null) {
                started = Deadline.after(STARTUP_TIME);
            }
            return started.remaining();
        }

        synchronized boolean over() {
            return started != null && started.expired();
        }
    }
}
