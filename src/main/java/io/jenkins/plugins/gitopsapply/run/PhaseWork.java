package io.jenkins.plugins.gitopsapply.run;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.plan.Applier;
import io.jenkins.plugins.gitopsapply.plan.Change;
import io.jenkins.plugins.gitopsapply.plan.Plan;
import io.jenkins.plugins.gitopsapply.report.PlainCreations;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.run.diagnosis.Diagnoses;
import io.jenkins.plugins.gitopsapply.run.wait.PollContext;
import io.jenkins.plugins.gitopsapply.run.wait.PollResult;
import io.jenkins.plugins.gitopsapply.run.wait.WaitCondition;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** The part of each phase that talks to servers. It runs where the {@link Runner} sends it. */
final class PhaseWork {
    private PhaseWork() {}

    /** Where the plan has nothing to write, this is the write phase too. */
    static RunState plan(Operation operation, RunContext context) {
        RunLog log = context.log();
        Report report = context.options().startReport();
        try {
            log.doing("the plan is being made");
            PreparedPlan prepared = operation.plan(context);
            report = prepared.outputs().apply(report.withPlan(prepared.plan()));
            if (context.options().action() == RunAction.WAIT) {
                return write(prepared, report, context);
            }
            log.printPlan(report);
            if (!context.options().action().writes()) {
                prepared.check(context.options());
                return RunState.succeeded(report, log);
            }
            report = log.addTo(report.withChanges(prepared.applier().changes()));
            prepared.check(context.options());
            return prepared.writes().isEmpty()
                    ? write(prepared, report, context)
                    : RunState.writing(
                            report, PreparedPlans.keep(prepared, report, context), operation.findsItsOwnWrites());
        } catch (RuntimeException | OutOfMemoryError e) {
            return RunState.failed(report, e, log);
        }
    }

    /** Where this JVM does not have the plan, it writes nothing and returns a run that has yet to plan. */
    static RunState write(String planId, RunContext context) {
        return PreparedPlans.take(planId)
                .map(kept -> write(kept.plan(), kept.report(), kept.context()))
                .orElseGet(() -> RunState.planning(context.options()));
    }

    private static RunState write(PreparedPlan prepared, Report planned, RunContext context) {
        Applier applier = prepared.applier();
        try (RunLog log = context.log()) {
            log.doing("the plan is being applied");
            try {
                applier.apply(context.deadline(), announcer(prepared.plan(), log));
            } catch (RuntimeException e) {
                List<String> undone = applier.hasBegun()
                        ? prepared.condition().get().map(WaitCondition::undone).orElse(List.of())
                        : List.of();
                return RunState.failed(prepared.outputs().apply(planned.withChanges(applier.changes())), e, log)
                        .withErrorDetails(undone, log);
            }
            Report applied = prepared.outputs().apply(planned.withChanges(applier.changes()));
            try {
                return prepared.condition()
                        .get()
                        .map(condition -> RunState.waiting(
                                log.addTo(applied),
                                Json.tree(condition),
                                condition.undone(),
                                condition.timeLimit().orElse(null)))
                        .orElseGet(() -> RunState.succeeded(applied, log));
            } catch (RuntimeException e) {
                return RunState.failed(applied, e, log);
            }
        }
    }

    private static Consumer<Change> announcer(Plan plan, RunLog log) {
        PlainCreations counted = PlainCreations.among(plan.changes());
        var created = new AtomicInteger();
        return change -> {
            if (!counted.include(change)) {
                announce(change, log);
            } else if (created.incrementAndGet() == counted.count()) {
                log.event("Created " + counted.summary().orElseThrow());
            }
        };
    }

    private static void announce(Change change, RunLog log) {
        if (change.proposed()) {
            log.event("Proposed to " + change.action().word() + " " + change.subject());
            return;
        }
        switch (change.action()) {
            case CREATE -> log.event("Created " + change.subject());
            case UPDATE -> log.event((change.unverified() ? "Applied " : "Updated ") + change.subject());
            case DELETE -> log.event("Deleting " + change.subject());
            case SYNC, NONE -> {}
        }
    }

    static PollAttempt poll(Operation operation, JsonNode pending, RunContext context) {
        try {
            var poll = new PollContext(operation, context);
            PollResult result = WaitCondition.read(pending, operation).poll(poll);
            return PollAttempt.of(Diagnoses.ofFailed(result, poll), context.secrets());
        } catch (RuntimeException e) {
            return PollAttempt.failed(e, context.secrets());
        }
    }

    /** Returns what was done, a sentence each. */
    static String[] cancel(Operation operation, JsonNode pending, RunContext context) {
        try {
            WaitCondition condition = WaitCondition.read(pending, operation);
            Duration limit = RunDriver.cleanupTime(condition.timeLimit().orElse(null));
            return condition.cancel(new PollContext(operation, context.within(limit))).stream()
                    .map(context.secrets()::mask)
                    .toArray(String[]::new);
        } catch (RuntimeException e) {
            return new String[] {context.secrets().mask(notCancelled(e))};
        }
    }

    static String notCancelled(Throwable why) {
        return "What this run started may still be running. "
                + Explanation.of(why).cause();
    }
}
