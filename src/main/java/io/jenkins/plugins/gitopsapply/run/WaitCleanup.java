package io.jenkins.plugins.gitopsapply.run;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.run.diagnosis.Diagnoses;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * The last work of a wait that the deadline or an abort has ended, in a form that can come back from an agent.
 *
 * @param done what was stopped, a sentence each
 * @param diagnosed the objects whose diagnosis could be read
 */
record WaitCleanup(List<String> done, List<Progress> diagnosed) {
    /** The objects that are worth a diagnosis after this failure, as JSON that can be sent to an agent. */
    static JsonNode toDiagnose(Report failed) {
        Explanation error = failed.error();
        return Json.tree(failed.waits().stream()
                .filter(each -> error != null
                        && error.code() == ErrorCode.TIMED_OUT
                        && Diagnoses.needsOne(each, Progress.State.WAITING))
                .toList());
    }

    /** Both parts run at once, since each may need all of the {@link RunDriver#CLEANUP_TIME}. */
    static WaitCleanup run(Operation operation, JsonNode pending, JsonNode toDiagnose, RunContext context) {
        List<Supplier<WaitCleanup>> parts = List.of(
                () -> new WaitCleanup(List.of(PhaseWork.cancel(operation, pending, context)), List.of()),
                () -> new WaitCleanup(List.of(), diagnose(operation, toDiagnose, context)));
        if (toDiagnose.isEmpty()) {
            return parts.get(0).get();
        }
        List<WaitCleanup> results = Parallel.map(parts, Supplier::get);
        return new WaitCleanup(results.get(0).done(), results.get(1).diagnosed());
    }

    private static List<Progress> diagnose(Operation operation, JsonNode waiting, RunContext context) {
        return Diagnoses.of(
                List.of(Json.convert(waiting, Progress[].class)),
                Progress.State.WAITING,
                new PollContext(operation, context.silent().within(RunDriver.CLEANUP_TIME)));
    }

    /** Ends a run that has failed, with this among the details of its error. */
    RunState end(RunState failed, RunLog log) {
        boolean several = failed.report().waits().stream()
                        .filter(each -> each.state() != Progress.State.READY)
                        .count()
                > 1;
        var lines = new ArrayList<String>();
        for (Progress each : diagnosed) {
            List<String> found = each.diagnosisLines();
            if (several && !found.isEmpty()) {
                lines.add("In " + each.subject() + ":");
            }
            found.forEach(line -> lines.add(several ? "  " + line : line));
        }
        lines.addAll(done);
        return failed.withProgress(
                        diagnosed.stream().map(each -> each.map(log::shown)).toList())
                .withErrorDetails(lines, log);
    }
}
