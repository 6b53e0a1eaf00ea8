package io.jenkins.plugins.gitopsapply.run;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Threads;
import io.jenkins.plugins.gitopsapply.plan.Applier;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import io.jenkins.plugins.gitopsapply.report.Outcome;
import io.jenkins.plugins.gitopsapply.report.Progress;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.report.TextReport;
import java.time.Duration;
import java.util.List;

/** Runs operations. It never throws: every outcome is a report. */
public final class Engine {
    /** How long {@link #abandon} may take, so that a step still ends within two seconds of its deadline. */
    public static final Duration GRACE = Duration.ofMillis(1_400);

    private Engine() {}

    /** Runs an operation to its end on this thread. */
    public static Report run(Operation operation, RunContext context) {
        var wait = new Wait(start(operation, context), context);
        wait.follow(pending -> look(operation, pending, context));
        wait.abandoned().ifPresent(pending -> wait.addAftermath(abandon(operation, pending, context)));
        return wait.checkpoint().report();
    }

    /** Plans and writes. What is left of the run is a {@link Wait}. */
    public static RunState start(Operation operation, RunContext context) {
        operation.secrets().forEach(context.secrets()::add);
        Report report = context.options().startReport();
        try {
            context.log().doing("the plan is being made");
            PreparedPlan proposal = operation.plan(context);
            report = report.withPlan(proposal.plan(), proposal.objects());
            context.log().print(TextReport.plan(report));
            return carryOut(operation, proposal, report, context);
        } catch (RuntimeException | OutOfMemoryError e) {
            return failed(report, e, context.log());
        }
    }

    private static RunState carryOut(Operation operation, PreparedPlan proposal, Report planned, RunContext context) {
        RunLog log = context.log();
        if (!context.options().action().writes()) {
            check(proposal, context.options());
            return succeeded(planned, log);
        }
        var applier = new Applier(proposal.plan(), proposal.writes());
        try {
            check(proposal, context.options());
            log.doing("the plan is being applied");
            applier.apply(context.deadline(), change -> announce(change, log));
            Report applied = planned.withChanges(applier.changes());
            return proposal.pending()
                    .get()
                    .map(pending -> new RunState(log.addTo(applied), pending, operation.undone(pending)))
                    .orElseGet(() -> succeeded(applied, log));
        } catch (RuntimeException e) {
            Report failed =
                    failed(planned.withChanges(applier.changes()), e, log).report();
            List<String> undone = applier.hasBegun()
                    ? proposal.pending().get().map(operation::undone).orElse(List.of())
                    : List.of();
            return RunState.of(failed.withErrorDetails(undone));
        }
    }

    private static void check(PreparedPlan proposal, RunOptions options) {
        proposal.refusal().ifPresent(refusal -> {
            throw refusal;
        });
        String expected = options.expectPlan();
        if (expected != null && !proposal.plan().honours(expected)) {
            throw new Failure(
                    "The plan is no longer the one that was approved (" + expected + "): "
                            + proposal.plan().difference(expected) + ".",
                    "Nothing was written. Review the plan above, and pass its digest if it is right.");
        }
    }

    private static void announce(Change change, RunLog log) {
        switch (change.action()) {
            case CREATE -> log.event("Created " + change.subject());
            case UPDATE -> log.event((change.unverified() ? "Applied " : "Updated ") + change.subject());
            case DELETE -> log.event("Deleting " + change.subject());
            case SYNC, NONE -> {}
        }
    }

    public static PollAttempt look(Operation operation, JsonNode pending, RunContext context) {
        Secrets secrets = context.secrets();
        operation.secrets().forEach(secrets::add);
        try {
            PollResult look = operation.look(pending, context);
            List<Progress> masked = look.progress().stream()
                    .map(progress -> progress.map(secrets::mask))
                    .toList();
            return new PollAttempt(
                    new PollResult(look.pending(), masked, look.seeThrough(), operation.undone(look.pending())),
                    null,
                    false);
        } catch (RuntimeException e) {
            return PollAttempt.of(e, secrets);
        }
    }

    /** Has an operation stop what {@link Wait#abandoned} names. It works on an interrupted thread too. */
    public static List<String> abandon(Operation operation, JsonNode pending, RunContext context) {
        Secrets secrets = context.secrets();
        operation.secrets().forEach(secrets::add);
        try {
            return Threads.despiteInterrupt(() -> operation.abandon(pending, context.within(GRACE))).stream()
                    .map(secrets::mask)
                    .toList();
        } catch (RuntimeException e) {
            return List.of(secrets.mask("What this run started may still be running. "
                    + Explanation.of(e).cause()));
        }
    }

    static RunState succeeded(Report report, RunLog log) {
        return RunState.of(log.addTo(report).shown(log.secrets(), log::shown).ended(Outcome.SUCCEEDED, null));
    }

    /** Ends a run with what was thrown. */
    public static RunState failed(Report report, Throwable thrown, RunLog log) {
        Outcome outcome = thrown instanceof Deadline.Aborted ? Outcome.ABORTED : Outcome.FAILED;
        Explanation why = Explanation.of(thrown).map(log::shown);
        return RunState.of(log.addTo(report).shown(log.secrets(), log::shown).ended(outcome, why));
    }
}
