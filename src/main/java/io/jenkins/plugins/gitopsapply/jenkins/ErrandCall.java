package io.jenkins.plugins.gitopsapply.jenkins;

import hudson.model.TaskListener;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.run.Context;
import io.jenkins.plugins.gitopsapply.run.Options;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import jenkins.agents.ControllerToAgentCallable;

/**
 * Runs an {@link Errand} wherever it is sent.
 *
 * @param id lets {@link Abort} find it
 * @param remaining the time left, since two machines' clocks may differ
 */
record ErrandCall(String id, Errand errand, Options options, Duration remaining, TaskListener listener)
        implements ControllerToAgentCallable<String, IOException> {

    private static final ConcurrentMap<String, Thread> RUNNING = new ConcurrentHashMap<>();

    @Override
    public String call() {
        RUNNING.put(id, Thread.currentThread());
        try (var log = Worker.console(listener)) {
            return Json.write(errand.run(new Context(options, new Deadline(options.timeout(), remaining), log)));
        } finally {
            RUNNING.remove(id);
            // The answer to an abort still has to travel back on this thread.
            Thread.interrupted();
            listener.getLogger().flush();
        }
    }

    /** Interrupts an errand without cancelling its call, so that it can still say what it had done. */
    record Abort(String id) implements ControllerToAgentCallable<Boolean, IOException> {
        @Override
        public Boolean call() {
            return RUNNING.computeIfPresent(id, (key, thread) -> {
                        thread.interrupt();
                        return thread;
                    })
                    != null;
        }
    }
}
