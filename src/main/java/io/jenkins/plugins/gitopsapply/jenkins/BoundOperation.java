package io.jenkins.plugins.gitopsapply.jenkins;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.net.Threads;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.run.Checkpoint;
import io.jenkins.plugins.gitopsapply.run.Context;
import io.jenkins.plugins.gitopsapply.run.Engine;
import io.jenkins.plugins.gitopsapply.run.Operation;
import io.jenkins.plugins.gitopsapply.run.Sighting;
import io.jenkins.plugins.gitopsapply.run.Wait;
import java.util.List;
import java.util.Set;

/** An operation with its credentials, and the blocking calls that take it forward on the build's agent. */
public record BoundOperation(Operation operation, Context context) {
    public BoundOperation {
        operation.secrets().forEach(context.secrets()::add);
    }

    /** Holds this thread until the run has ended. An interrupt aborts it. */
    public Report runToEnd(Build build) {
        var wait = new Wait(start(build), context);
        wait.follow(pending -> look(build, pending));
        Threads.runDespiteInterrupt(() -> abandon(build, wait));
        return wait.checkpoint().report();
    }

    /** Plans and writes, in turn with other builds. */
    public Checkpoint start(Build build) {
        Operation sent = operation;
        Set<String> claims = context.options().action().writes()
                ? Set.of(Worker.run(build, context, String[].class, sent::claims))
                : Set.of();
        return Turns.holding(claims, build.run().getFullDisplayName(), context, () -> {
            // The agent has the console now, with reminders of its own.
            context.log().close();
            return Worker.run(build, context, Checkpoint.class, remote -> Engine.start(sent, remote));
        });
    }

    /** Lets the operation stop what it started, if the deadline or an abort has ended the wait. */
    public void abandon(Build build, Wait wait) {
        Operation sent = operation;
        Context overtime = context.within(Engine.GRACE.minus(Worker.GRACE).plusMillis(300));
        wait.abandoned()
                .map(Json::write)
                .ifPresent(pending -> wait.addAftermath(List.of(Worker.run(
                        build,
                        overtime,
                        String[].class,
                        remote -> Engine.abandon(sent, Json.parse(pending), remote)))));
    }

    public Sighting look(Build build, JsonNode pending) {
        Operation sent = operation;
        String text = Json.write(pending);
        try {
            return Worker.run(build, context, Sighting.class, remote -> Engine.look(sent, Json.parse(text), remote));
        } catch (Failure e) {
            return Sighting.hindered(e.explanation());
        }
    }
}
