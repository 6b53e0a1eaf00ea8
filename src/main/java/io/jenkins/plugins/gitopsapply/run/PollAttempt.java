package io.jenkins.plugins.gitopsapply.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.net.Retry;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.wait.PollInterval;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import io.jenkins.plugins.gitopsapply.run.wait.TimeLimit;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A {@link PollResult}, or the reason that there is none, in a form that can come back from an agent.
 *
 * @param pending the JSON of the next condition
 * @param error why there is no result
 * @param fatal whether that error ends the run
 */
record PollAttempt(
        JsonNode pending,
        List<Progress> progress,
        List<String> undone,
        boolean mustFinish,
        PollInterval interval,
        @Nullable TimeLimit timeLimit,
        @Nullable Explanation error,
        boolean fatal) {

    static PollAttempt of(PollResult result, Secrets secrets) {
        WaitCondition next = result.next();
        List<Progress> masked =
                result.progress().stream().map(each -> each.map(secrets::mask)).toList();
        List<String> undone = result.waiting() ? next.undone() : List.of();
        return new PollAttempt(
                Json.tree(next),
                masked,
                undone,
                result.waiting() && next.mustFinish(),
                result.interval(),
                result.waiting() ? next.timeLimit().orElse(null) : null,
                null,
                false);
    }

    static PollAttempt failed(RuntimeException thrown, Secrets secrets) {
        return new PollAttempt(
                NullNode.getInstance(),
                List.of(),
                List.of(),
                false,
                PollInterval.FOR_CONTROLLER,
                null,
                Explanation.of(thrown).map(secrets::mask),
                !Retry.isInconclusive(thrown));
    }

    /** The same error, after which the wait goes on. */
    PollAttempt toBeRetried() {
        return new PollAttempt(pending, progress, undone, mustFinish, interval, timeLimit, error, false);
    }

    boolean wasDenied() {
        return Stream.concat(Stream.ofNullable(error), progress.stream().map(Progress::explanation))
                .anyMatch(each -> each.code() == ErrorCode.ACCESS_DENIED);
    }
}
