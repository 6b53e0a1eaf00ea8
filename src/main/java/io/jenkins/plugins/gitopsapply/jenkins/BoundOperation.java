package io.jenkins.plugins.gitopsapply.jenkins;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.net.Threads;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.run.Engine;
import io.jenkins.plugins.gitopsapply.run.Operation;
import io.jenkins.plugins.gitopsapply.run.PollAttempt;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunState;
import io.jenkins.plugins.gitopsapply.run.Wait;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * An operation with its credentials, and the blocking calls that take it forward on the build's agent. Whatever happens
 * after a write may have begun ends in a report, not an exception.
 *
 * @param controllerOnly whether its credentials must not reach the agent
 */
public record BoundOperation(Operation operation, RunContext context, boolean controllerOnly) {
    public BoundOperation {
        operation.secrets().forEach(context.secrets()::add);
    }

    /** Ends a run whose planning and writing never answered. */
    public static RunState unanswered(RunContext context, Throwable why) {
        Report report = context.options().startReport().withUnknownWrites();
        if (report.writesUnknown()) {
            context.log().warn("It is unknown what this step wrote. A new plan shows what is left to do.");
        }
        return Engine.failed(report, why, context.log());
    }

    /** Holds this thread until the run has ended. An interrupt aborts it. */
    public Report runToEnd(BuildContext build) {
        var wait = new Wait(start(build), context);
        try {
            wait.follow(pending -> look(build, pending));
        } catch (RuntimeException | Error e) {
            wait.end(e);
        }
        Threads.runDespiteInterrupt(() -> abandon(build, wait));
        return wait.checkpoint().report();
    }

    /**
     * Plans and writes, in turn with other builds.
     *
     * @throws Failure only before anything was written
     */
    public RunState start(BuildContext build) {
        Operation sent = operation;
        Set<String> claims = context.options().action().writes() ? claims(build, sent::claims) : Set.of();
        return inTurn(build, claims, () -> {
            context.deadline().check("the step could not start");
            // The agent has the console now, with reminders of its own.
            context.log().close();
            try {
                return send(build, context, RunState.class, remote -> Engine.start(sent, remote));
            } catch (RuntimeException | Error e) {
                return unanswered(context, e);
            }
        });
    }

    /** A look that may write, as a rollback does, takes its turn as any other write. */
    public PollAttempt look(BuildContext build, JsonNode pending) {
        Operation sent = operation;
        String text = Json.write(pending);
        try {
            Set<String> claims = operation.writesOnLook(pending)
                    ? claims(build, remote -> sent.claims(Json.parse(text), remote))
                    : Set.of();
            return inTurn(build, claims, () -> {
                try {
                    return send(
                            build, context, PollAttempt.class, remote -> Engine.look(sent, Json.parse(text), remote));
                } catch (Failure e) {
                    claims.forEach(claim -> context.log()
                            .warn("The agent stopped answering while it may have been writing " + claim + "."));
                    throw e;
                }
            });
        } catch (Failure e) {
            return PollAttempt.of(e, context.secrets());
        }
    }

    /** Lets the operation stop what it started, if the deadline or an abort has ended the wait. */
    public void abandon(BuildContext build, Wait wait) {
        Operation sent = operation;
        RunContext overtime =
                context.within(Engine.GRACE.minus(AgentDispatcher.GRACE).plusMillis(300));
        try {
            wait.abandoned()
                    .map(Json::write)
                    .ifPresent(pending -> wait.addAftermath(List.of(send(
                            build,
                            overtime,
                            String[].class,
                            remote -> Engine.abandon(sent, Json.parse(pending), remote)))));
        } catch (RuntimeException | Error e) {
            notAbandoned(wait, e, context);
        }
    }

    /** Adds to a run's error that what it started could not be stopped. */
    public static void notAbandoned(Wait wait, Throwable why, RunContext context) {
        wait.addAftermath(List.of(context.secrets()
                .mask("What this step started may still be running. "
                        + Explanation.of(why).cause())));
    }

    private Set<String> claims(BuildContext build, AgentTask naming) {
        List<String> secrets = List.copyOf(operation.secrets());
        return Set.of(send(build, context, String[].class, remote -> {
            secrets.forEach(remote.secrets()::add);
            return naming.run(remote);
        }));
    }

    private <T> T inTurn(BuildContext build, Set<String> claims, Supplier<T> work) {
        return ResourceLocks.holding(claims, build.run().getFullDisplayName(), context, work);
    }

    private <T> T send(BuildContext build, RunContext limit, Class<T> result, AgentTask errand) {
        return AgentDispatcher.run(controllerOnly ? build.withoutAgent() : build, limit, result, errand);
    }
}
