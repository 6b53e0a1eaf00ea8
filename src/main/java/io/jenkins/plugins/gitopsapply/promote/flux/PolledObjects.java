package io.jenkins.plugins.gitopsapply.promote.flux;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxObject;
import io.jenkins.plugins.gitopsapply.flux.cluster.FluxStatus;
import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Flux's objects during one poll: each is read once, and asked to reconcile once, for all the targets that need it. */
final class PolledObjects {
    private final Kubernetes kubernetes;
    private final RequestMode mode;
    private final List<ReconcileRequest> earlier;
    private final Function<FluxObject, List<String>> options;
    private final Map<FluxObject, ReconcileRequest> requests = new ConcurrentHashMap<>();
    private final Map<FluxObject, JsonNode> objects = new ConcurrentHashMap<>();

    /**
     * @param earlier the requests of the polls before
     * @param options the further annotations of a request to an object
     */
    PolledObjects(
            Kubernetes kubernetes,
            RequestMode mode,
            List<ReconcileRequest> earlier,
            Function<FluxObject, List<String>> options) {
        this.kubernetes = kubernetes;
        this.mode = mode;
        this.earlier = earlier;
        this.options = options;
        earlier.forEach(request -> requests.put(request.object(), request));
    }

    Kubernetes kubernetes() {
        return kubernetes;
    }

    /** A missing node where it does not exist. */
    JsonNode read(FluxObject name) {
        return objects.computeIfAbsent(name, key -> key.read(kubernetes));
    }

    /** For an object that may have been changed by what was read after it. */
    JsonNode readAgain(FluxObject name) {
        objects.remove(name);
        return read(name);
    }

    boolean runAsks() {
        return mode != RequestMode.NEVER;
    }

    void request(FluxObject name) {
        if (mode == RequestMode.SEND) {
            JsonNode live = read(name);
            requests.computeIfAbsent(name, key -> ReconcileRequest.send(key, live, options.apply(key), kubernetes));
        }
    }

    /** Asks once more, if the last request was answered a while ago. */
    void requestAgain(FluxObject name) {
        if (mode == RequestMode.SEND) {
            JsonNode live = read(name);
            requests.computeIfPresent(name, (key, made) -> made.mayBeRepeated(live) ? null : made);
            request(name);
        }
    }

    /** An object that was read before this poll's request still shows the answer to an earlier one. */
    boolean isAnswered(FluxObject name) {
        if (!runAsks()) {
            return FluxStatus.isObserved(read(name));
        }
        ReconcileRequest made = requests.get(name);
        return made != null && earlier.contains(made) && made.hasAnswerIn(read(name));
    }

    /** Whether a Kustomization has attempted another revision since it was asked. */
    boolean hasNewAttempt(FluxObject name) {
        ReconcileRequest made = requests.get(name);
        return made != null && !made.earlierAttempt().equals(Json.text(read(name), "/status/lastAttemptedRevision"));
    }

    /** The last request to each object. */
    List<ReconcileRequest> requests() {
        return requests.values().stream()
                .sorted(Comparator.comparing(ReconcileRequest::token))
                .toList();
    }

    enum RequestMode {
        SEND,
        /** The run has asked, but its time is up. */
        NO_MORE,
        /** The run only watches. */
        NEVER
    }
}
