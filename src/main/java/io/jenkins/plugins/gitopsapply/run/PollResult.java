package io.jenkins.plugins.gitopsapply.run;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.report.Progress;
import java.util.List;

/**
 * What one look saw. The wait goes on while any object is waiting and none has failed.
 *
 * @param pending what to pass to the next look
 * @param seeThrough whether the wait goes on even after a failure, because some object may have to be put back
 * @param undone see {@link Operation#undone}
 */
public record PollResult(JsonNode pending, List<Progress> progress, boolean seeThrough, List<String> undone) {
    public PollResult {
        progress = List.copyOf(progress);
        undone = List.copyOf(undone);
    }

    public PollResult(JsonNode pending, List<Progress> progress) {
        this(pending, progress, false, List.of());
    }
}
