package io.jenkins.plugins.gitopsapply.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.jenkins.plugins.gitopsapply.report.Outcome;
import io.jenkins.plugins.gitopsapply.report.Report;

/**
 * How far a run has come. It holds no secret, so Jenkins stores it to go on waiting after a restart.
 *
 * @param pending what the operation needs for its next look
 */
public record Checkpoint(Report report, JsonNode pending) {
    public static Checkpoint of(Report report) {
        return new Checkpoint(report, NullNode.getInstance());
    }

    public boolean finished() {
        return report.outcome() != Outcome.RUNNING;
    }
}
