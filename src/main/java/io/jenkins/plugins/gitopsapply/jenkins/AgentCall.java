package io.jenkins.plugins.gitopsapply.jenkins;

import io.jenkins.plugins.gitopsapply.ArgumentNames;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.jenkins.console.BuildConsole;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.run.AgentTask;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import jenkins.agents.ControllerToAgentCallable;

/**
 * Runs an {@link AgentTask} wherever it is sent.
 *
 * @param id lets {@link Abort} find it
 * @param remaining the time left, since two machines' clocks may differ
 * @param secrets the build's own, to be masked
 */
record AgentCall(
        String id,
        AgentTask<?> task,
        RunOptions options,
        Duration remaining,
        ArgumentNames arguments,
        BuildConsole console,
        List<String> secrets)
        implements ControllerToAgentCallable<String, IOException> {

    /** The thread of each running task. It is empty for one whose abort has overtaken it. */
    private static final ConcurrentMap<String, Optional<Thread>> THREADS = new ConcurrentHashMap<>();

    @Override
    public String call() {
        if (THREADS.putIfAbsent(id, Optional.of(Thread.currentThread())) != null) {
            Thread.currentThread().interrupt();
        }
        try (var log = console.openLog(arguments, secrets)) {
            return Json.write(task.run(new RunContext(options, new Deadline(options.timeout(), remaining), log)));
        } finally {
            THREADS.remove(id);
            // The answer to an abort still has to travel back on this thread.
            Thread.interrupted();
            console.listener().getLogger().flush();
        }
    }

    /** Remoting puts this into its exceptions, so it must not have the secrets. */
    @Override
    public String toString() {
        return "the GitOps Apply task " + id;
    }

    /**
     * Interrupts a task without cancelling its call, so that it can still say what it had done. It can arrive first,
     * since an agent loads a task's classes before it runs it. The task then starts on an interrupted thread.
     */
    record Abort(String id) implements ControllerToAgentCallable<Boolean, IOException> {
        @Override
        public Boolean call() {
            THREADS.merge(id, Optional.empty(), (running, none) -> {
                running.ifPresent(Thread::interrupt);
                return running;
            });
            return true;
        }
    }
}
