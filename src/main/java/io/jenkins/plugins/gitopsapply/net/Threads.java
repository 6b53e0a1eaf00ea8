package io.jenkins.plugins.gitopsapply.net;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The few threads of the engine. All are daemons that end when idle, so an agent or a command line can exit. */
public final class Threads {
    private static final ExecutorService WORKERS = new ThreadPoolExecutor(
            0, Integer.MAX_VALUE, 10, TimeUnit.SECONDS, new SynchronousQueue<>(), Threads::daemon);
    private static final ScheduledExecutorService TIMER = newTimer();

    private Threads() {}

    public static ExecutorService workers() {
        return WORKERS;
    }

    /** For short tasks only: it has one thread. */
    public static ScheduledExecutorService timer() {
        return TIMER;
    }

    private static ScheduledExecutorService newTimer() {
        var timer = new ScheduledThreadPoolExecutor(1, Threads::daemon);
        timer.setKeepAliveTime(10, TimeUnit.SECONDS);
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
