package io.jenkins.plugins.gitopsapply.plan;

import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Parallel;
import io.jenkins.plugins.gitopsapply.net.Retry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Carries out a plan's writes in order, and tracks the status of each change. */
@Restricted(NoExternalUse.class)
public final class Applier {
    private final Plan plan;
    private final List<Write> writes;
    private final Map<Subject, Integer> writesLeft = new ConcurrentHashMap<>();
    private final Map<Subject, Change.Status> unfinished = new ConcurrentHashMap<>();
    private volatile boolean begun;

    public Applier(Plan plan, List<Write> writes) {
        this.plan = plan;
        this.writes = List.copyOf(writes);
        writes.forEach(write -> write.subjects().forEach(subject -> writesLeft.merge(subject, 1, Integer::sum)));
    }

    /** Stops at the first failure, and throws it. */
    public void apply(Deadline deadline, Consumer<Change> done) {
        Map<Subject, Change> changes = new HashMap<>();
        plan.changes().forEach(change -> changes.put(change.subject(), change));
        var stages = writes.stream().collect(Collectors.groupingBy(Write::stage, TreeMap::new, Collectors.toList()));
        stages.values()
                .forEach(stage -> Parallel.forEach(stage, write -> {
                    deadline.check("not everything was written");
                    run(write);
                    for (Subject subject : write.subjects()) {
                        if (writesLeft.merge(subject, -1, Integer::sum) == 0) {
                            Optional.ofNullable(changes.get(subject)).ifPresent(done);
                        }
                    }
                }));
    }

    private void run(Write write) {
        begun = true;
        write.subjects().forEach(subject -> unfinished.put(subject, Change.Status.UNKNOWN));
        try {
            write.action().run();
        } catch (RuntimeException e) {
            if (!Retry.isInconclusive(e)) {
                write.subjects().forEach(subject -> unfinished.put(subject, Change.Status.FAILED));
            }
            throw e;
        }
        write.subjects().forEach(unfinished::remove);
    }

    /** Whether anything may have been written. */
    public boolean hasBegun() {
        return begun;
    }

    /** The changes with their status. A sync is not reached until its wait says otherwise. */
    public List<Change> changes() {
        return plan.changes().stream()
                .map(change -> change.withStatus(status(change)))
                .toList();
    }

    private Change.Status status(Change change) {
        if (writesLeft.getOrDefault(change.subject(), 0) > 0) {
            return unfinished.getOrDefault(change.subject(), Change.Status.NOT_REACHED);
        }
        return change.action() == Change.Action.SYNC ? Change.Status.NOT_REACHED : Change.Status.DONE;
    }
}
