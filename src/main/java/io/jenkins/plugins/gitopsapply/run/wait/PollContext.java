package io.jenkins.plugins.gitopsapply.run.wait;

import io.jenkins.plugins.gitopsapply.run.Operation;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.time.Duration;
import java.util.List;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** What the conditions of one poll work with: the run, and a client for each system that the operation uses. */
@Restricted(NoExternalUse.class)
public final class PollContext {
    private final Operation operation;
    private final RunContext run;
    private final List<Object> clients;

    public PollContext(Operation operation, RunContext run) {
        this.operation = operation;
        this.run = run;
        this.clients = operation.clients(run);
    }

    public RunContext run() {
        return run;
    }

    public <T> T client(Class<T> type) {
        return clients(type).stream()
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("The operation has no " + type.getSimpleName()));
    }

    /** Those of its clients that have this type. */
    public <T> List<T> clients(Class<T> type) {
        return clients.stream().filter(type::isInstance).map(type::cast).toList();
    }

    /** The same poll, with only this long for a part of it. */
    public PollContext within(Duration limit) {
        return new PollContext(operation, run.within(limit));
    }
}
