package io.jenkins.plugins.gitopsapply.run.diagnosis;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * A container whose log may tell why its Pod is not healthy.
 *
 * @param state continues a sentence that starts with the container
 * @param previous whether the log to read is the one from before its last restart
 */
@Restricted(NoExternalUse.class)
public record FailingContainer(String name, String state, boolean previous) {
    /** One that has never started has no log, and its Pod's events tell why. */
    static List<FailingContainer> in(JsonNode pod) {
        boolean runsToEnd = Json.text(pod, "/spec/restartPolicy").matches("Never|OnFailure");
        return Stream.of("/status/initContainerStatuses", "/status/containerStatuses")
                .flatMap(pointer -> Json.items(pod.at(pointer)))
                .sorted(Comparator.comparing(status -> status.findValue("terminated") == null))
                .flatMap(status -> of(status, runsToEnd).stream())
                .toList();
    }

    private static Optional<FailingContainer> of(JsonNode status, boolean runsToEnd) {
        String name = Json.text(status, "/name");
        JsonNode ended = status.at("/state/terminated");
        JsonNode earlier = status.at("/lastState/terminated");
        boolean ready = status.path("ready").asBoolean();
        if (ended.isObject()) {
            return Optional.of(new FailingContainer(name, exited(ended), false))
                    .filter(container -> ended.path("exitCode").asInt() != 0
                            || (status.path("restartCount").asInt() > 0 && !ready));
        }
        if (earlier.isObject() && !ready) {
            return Optional.of(new FailingContainer(name, exited(earlier) + " and was restarted", true));
        }
        return Optional.of(
                        new FailingContainer(name, ready ? "is still running" : "is running, but is not ready", false))
                .filter(container -> status.at("/state/running").isObject() && (runsToEnd || !ready));
    }

    private static String exited(JsonNode terminated) {
        String reason = Json.text(terminated, "/reason");
        return "exited with code " + terminated.path("exitCode").asInt()
                + (reason.isEmpty() ? "" : " (" + reason + ")");
    }
}
