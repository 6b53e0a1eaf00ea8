package io.jenkins.plugins.gitopsapply.run;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.report.Progress;
import java.util.List;

/**
 * What one look saw. The wait goes on while any object is waiting and none has failed.
 *
 * @param pending what to pass to the next look
 */
public record Look(JsonNode pending, List<Progress> progress) {
    public Look {
        progress = List.copyOf(progress);
    }
}
