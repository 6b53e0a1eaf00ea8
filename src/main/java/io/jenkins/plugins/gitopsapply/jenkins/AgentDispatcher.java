package io.jenkins.plugins.gitopsapply.jenkins;

import static java.util.Objects.requireNonNullElse;

import edu.umd.cs.findbugs.annotations.SuppressFBWarnings;
import hudson.remoting.RequestAbortedException;
import hudson.remoting.VirtualChannel;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.jenkins.console.BuildConsole;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Threads;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import io.jenkins.plugins.gitopsapply.run.AgentTask;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.Runner;
import java.io.IOException;
import java.io.NotSerializableException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Sends tasks to where a build's work runs: its agent if it has one, and never the controller in the agent's place. */
@Restricted(NoExternalUse.class)
public final class AgentDispatcher {
    private AgentDispatcher() {}

    /**
     * Blocks until the task is done. An interrupt is passed on to it, and stays set on this thread.
     *
     * @throws Failure if the agent is gone, or does not answer in time
     */
    public static <T> T run(BuildContext build, RunContext context, Class<T> result, AgentTask<T> task) {
        if (Thread.currentThread().isInterrupted()) {
            throw new Deadline.Aborted();
        }
        VirtualChannel channel = build.channel();
        Duration remaining = context.deadline().remaining();
        var call = new AgentCall(
                UUID.randomUUID().toString(),
                task,
                context.options(),
                remaining,
                context.log().arguments(),
                context.log().console(BuildConsole.class),
                build.secrets());
        Future<String> answer = Threads.workers().submit(() -> channel.call(call));
        try {
            return Json.read(answer.get(remaining.plus(Runner.GRACE).toMillis(), TimeUnit.MILLISECONDS), result);
        } catch (InterruptedException e) {
            return Json.read(abort(channel, call, answer), result);
        } catch (TimeoutException e) {
            // An agent that gets the call late would count the remaining time from then.
            sendAbort(channel, call);
            throw context.deadline()
                    .timedOut(new Explanation(
                            "the agent did not answer",
                            List.of(),
                            "Check the agent's load and connection, and run again."));
        } catch (ExecutionException e) {
            throw lost(requireNonNullElse(e.getCause(), e));
        } finally {
            answer.cancel(true);
        }
    }

    private static String abort(VirtualChannel channel, AgentCall call, Future<String> answer) {
        sendAbort(channel, call);
        try {
            return answer.get(Runner.GRACE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException | ExecutionException | TimeoutException e) {
            throw new Deadline.Aborted();
        } finally {
            Thread.currentThread().interrupt();
        }
    }

    /** It is never taken back, so that a slow agent still gets it after the step has ended. */
    @SuppressWarnings("FutureReturnValueIgnored")
    @SuppressFBWarnings(
            value = "RV_RETURN_VALUE_IGNORED_BAD_PRACTICE",
            justification = "It fails only with the channel, whose end stops the task too.")
    private static void sendAbort(VirtualChannel channel, AgentCall call) {
        Threads.workers().submit(() -> channel.call(new AgentCall.Abort(call.id())));
    }

    /** The failure to report when a call to the agent throws. */
    public static RuntimeException lost(Throwable thrown) {
        // Remoting reports a task that it cannot serialize as an IOException too, but no retry helps with that.
        boolean unsendable = thrown.getCause() instanceof NotSerializableException;
        if (!unsendable && (thrown instanceof IOException || thrown instanceof RequestAbortedException)) {
            return new TransientFailure(
                            "The build's agent cannot be reached: " + thrown.getMessage(),
                            "Reconnect it and run again. What is already done is not repeated.")
                    .causedBy(thrown);
        }
        return thrown instanceof RuntimeException unchecked
                ? unchecked
                : new Failure(Explanation.of(thrown)).causedBy(thrown);
    }
}
