package io.jenkins.plugins.gitopsapply.argocd.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Http;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import okhttp3.Request;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The versions of one object, in order, as the API server's watch sends them. It is for one thread. */
@Restricted(NoExternalUse.class)
public final class VersionWatch implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);

    private final BlockingQueue<JsonNode> events = new LinkedBlockingQueue<>();
    private final List<JsonNode> received = new ArrayList<>();
    private final Deadline deadline;
    private final Runnable stop;
    private boolean ended;

    /** One that shows nothing. */
    public VersionWatch(Deadline deadline) {
        this.deadline = deadline;
        this.stop = () -> {};
        this.ended = true;
    }

    public VersionWatch(Http http, Request.Builder request, Deadline deadline) {
        this.deadline = deadline;
        // As an event stream it has keep-alives, without which an ingress cuts it while a slow write is under way.
        this.stop = http.stream(
                request.header("Accept", "text/event-stream"),
                line -> Optional.of(Json.parse(line.replaceFirst("^data: ", "")).path("result"))
                        .filter(JsonNode::isObject)
                        .ifPresent(events::add),
                () -> events.add(MissingNode.getInstance()));
    }

    /** Waits for the first version, and says whether it came. */
    boolean started() {
        return await(event -> true).isPresent();
    }

    /** Whether it has ended, or was refused. Silence is neither. */
    boolean ended() {
        return ended;
    }

    /** Those after {@code from}, up to and with {@code to}; empty if the watch did not show all of them. */
    public Optional<List<JsonNode>> between(JsonNode from, JsonNode to) {
        if (await(event -> number(object(event)) >= number(to)).isEmpty()
                || number(object(received.get(0))) > number(from)) {
            return Optional.empty();
        }
        return Optional.of(received.stream()
                .map(VersionWatch::object)
                .filter(version -> number(version) > number(from) && number(version) <= number(to))
                .toList());
    }

    /** The object as it was when it was deleted; empty if the watch did not show that. */
    public Optional<JsonNode> atDeletion() {
        return await(event -> Json.text(event, "/type").equals("DELETED") || Metadata.terminating(object(event)))
                .map(VersionWatch::object);
    }

    private Optional<JsonNode> await(Predicate<JsonNode> wanted) {
        Optional<JsonNode> found = received.stream().filter(wanted).findFirst();
        Deadline limit = Deadline.after(deadline.atMost(TIMEOUT));
        try {
            while (found.isEmpty() && !ended) {
                JsonNode event = events.poll(limit.remaining().toNanos(), TimeUnit.NANOSECONDS);
                if (event == null) {
                    break;
                }
                ended = event.isMissingNode();
                if (!ended) {
                    received.add(event);
                    found = Optional.of(event).filter(wanted);
                }
            }
        } catch (InterruptedException e) {
            throw Deadline.Aborted.keepingInterrupt();
        }
        return found;
    }

    private static JsonNode object(JsonNode event) {
        return event.has("application") ? event.path("application") : event.path("applicationSet");
    }

    /** Argo CD itself compares resource versions as numbers. */
    private static long number(JsonNode object) {
        return object.at("/metadata/resourceVersion").asLong();
    }

    @Override
    public void close() {
        stop.run();
    }
}
