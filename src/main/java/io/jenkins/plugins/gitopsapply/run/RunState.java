package io.jenkins.plugins.gitopsapply.run;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.jenkins.plugins.gitopsapply.report.Outcome;
import io.jenkins.plugins.gitopsapply.report.Report;
import java.util.List;

/**
 * How far a run has come. It holds no secret, so Jenkins stores it to go on waiting after a restart.
 *
 * @param pending what the operation needs for its next look
 * @param undone what to tell if the run is cut short now, when the operation may be out of reach
 */
public record RunState(Report report, JsonNode pending, List<String> undone) {
    public RunState {
        // A stored checkpoint may lack the key.
        undone = List.copyOf(requireNonNullElse(undone, List.of()));
    }

    public static RunState of(Report report) {
        return new RunState(report, NullNode.getInstance(), List.of());
    }

    public boolean finished() {
        return report.outcome() != Outcome.RUNNING;
    }
}
