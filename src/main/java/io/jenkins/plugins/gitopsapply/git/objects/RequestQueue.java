package io.jenkins.plugins.gitopsapply.git.objects;

import io.jenkins.plugins.gitopsapply.net.Deadline;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Lets the threads of this JVM go one at a time, in order. That only saves requests: the work is correct without it. */
@Restricted(NoExternalUse.class)
public final class RequestQueue {
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

    private final Lock lock = new ReentrantLock(true);

    /** One whose connection hangs must not use up the time of the others, so after a while they go ahead. */
    public <T> T call(Deadline deadline, Supplier<T> work) {
        boolean locked;
        try {
            locked = lock.tryLock(
                    Math.min(LONGEST_WAIT.toNanos(), deadline.remaining().toNanos() / 2), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            throw Deadline.Aborted.keepingInterrupt();
        }
        try {
            return work.get();
        } finally {
            if (locked) {
                lock.unlock();
            }
        }
    }
}
