package io.jenkins.plugins.gitopsapply.run.diagnosis;

import static java.util.Objects.requireNonNullElse;

import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Adds to the progress of objects why they are not ready. */
@Restricted(NoExternalUse.class)
public final class Diagnoses {
    private static final int MOST_OBJECTS = 3;
    private static final Duration LONGEST = Duration.ofSeconds(10);

    /** The rest of the time is for what follows a failure, such as a rollback. */
    private static final int PART_OF_REMAINING = 3;

    private Diagnoses() {}

    /** For the objects that have just failed. Call it before a rollback, which removes the Pods that tell why. */
    public static PollResult ofFailed(PollResult result, PollContext context) {
        if (result.progress().stream().noneMatch(each -> needsOne(each, Progress.State.FAILED))) {
            return result;
        }
        Deadline deadline = context.run().deadline();
        Duration limit = Collections.min(List.of(LONGEST, deadline.remaining().dividedBy(PART_OF_REMAINING)));
        List<Progress> diagnosed = of(result.progress(), Progress.State.FAILED, context.within(limit));
        return new PollResult(result.next(), Progress.latest(result.progress(), diagnosed), result.interval());
    }

    /** The first few objects that are in this state and have none yet, each with its diagnosis. */
    public static List<Progress> of(List<Progress> progress, Progress.State state, PollContext context) {
        List<Progress> chosen = progress.stream()
                .filter(each -> needsOne(each, state))
                .limit(MOST_OBJECTS)
                .toList();
        return Parallel.map(chosen, each -> diagnose(each, context)).stream()
                .flatMap(Optional::stream)
                .toList();
    }

    /** Where the cause is the server or someone else's change, the resources would not explain it. */
    public static boolean needsOne(Progress progress, Progress.State state) {
        return progress.state() == state
                && progress.diagnosis() == null
                && Set.of(ErrorCode.FAILED, ErrorCode.TIMED_OUT)
                        .contains(requireNonNullElse(progress.code(), ErrorCode.FAILED));
    }

    private static Optional<Progress> diagnose(Progress progress, PollContext context) {
        try {
            return context.clients(Diagnoser.class).stream()
                    .flatMap(diagnoser -> diagnoser.diagnose(progress.subject()).stream())
                    .findFirst()
                    .map(diagnosis ->
                            progress.withDiagnosis(diagnosis.map(context.run().secrets()::mask)));
        } catch (Deadline.Aborted e) {
            throw e;
        } catch (Failure e) {
            // The failure that is being explained must not be replaced by this one.
            return Optional.empty();
        }
    }
}
