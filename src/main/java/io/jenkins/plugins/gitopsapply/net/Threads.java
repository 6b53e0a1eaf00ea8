package io.jenkins.plugins.gitopsapply.net;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The few threads of the engine. All are daemons that end when idle, so an agent or a command line can exit. */
@Restricted(NoExternalUse.class)
public final class Threads {
    /** How long an unused thread or connection is kept: longer than the pause between two polls. */
    static final int IDLE_SECONDS = 5;

    private static final ExecutorService WORKERS = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, IDLE_SECONDS, TimeUnit.SECONDS, new SynchronousQueue<>(), Threads::daemon);
    private static final ScheduledExecutorService TIMER = newTimer();

    private Threads() {}

    public static ExecutorService workers() {
        return WORKERS;
    }

    /** For short tasks only: it has one thread. */
    public static ScheduledExecutorService timer() {
        return TIMER;
    }

    /** For what must be done even after an abort, such as cleaning up. The interrupt is set again afterwards. */
    public static <T> T despiteInterrupt(Supplier<T> work) {
        boolean interrupted = Thread.interrupted();
        try {
            return work.get();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    public static void runDespiteInterrupt(Runnable work) {
        despiteInterrupt(() -> {
            work.run();
            return true;
        });
    }

    private static ScheduledExecutorService newTimer() {
        var timer = new ScheduledThreadPoolExecutor(1, Threads::daemon);
        timer.setKeepAliveTime(IDLE_SECONDS, TimeUnit.SECONDS);
        timer.allowCoreThreadTimeOut(true);
        timer.setRemoveOnCancelPolicy(true);
        return timer;
    }

    private static Thread daemon(Runnable task) {
        var thread = new Thread(task, "GitOps Apply");
        thread.setDaemon(true);
        return thread;
    }
}
