package io.jenkins.plugins.gitopsapply.run;

import io.jenkins.plugins.gitopsapply.net.Threads;
import io.jenkins.plugins.gitopsapply.report.Report;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Keeps each plan where it was made while its run's state is saved. Its writes are closures, which cannot travel. */
final class PreparedPlans {
    private static final Map<String, Kept> KEPT = new ConcurrentHashMap<>();

    private PreparedPlans() {}

    /** Returns its id. It is dropped at the run's deadline, since the controller may never come back for it. */
    static String keep(PreparedPlan plan, Report report, RunContext context) {
        String id = UUID.randomUUID().toString();
        long millis = context.deadline().remaining().plus(Runner.GRACE).toMillis();
        Future<?> expiry = Threads.timer().schedule(() -> KEPT.remove(id), millis, TimeUnit.MILLISECONDS);
        KEPT.put(id, new Kept(plan, report, context, expiry));
        return id;
    }

    /** A plan can be taken only once. */
    static Optional<Kept> take(String id) {
        Optional<Kept> kept = Optional.ofNullable(KEPT.remove(id));
        kept.ifPresent(found -> found.expiry().cancel(false));
        return kept;
    }

    /** @param context the one that the plan's writes use */
    record Kept(PreparedPlan plan, Report report, RunContext context, Future<?> expiry) {}
}
