package io.jenkins.plugins.gitopsapply.net;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.ErrorCode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.Lock;
import java.util.function.Supplier;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The moment by which a whole step must end. Everything that can block waits through here. */
@Restricted(NoExternalUse.class)
public final class Deadline {
    private final Duration timeout;
    private final long endNanos;

    /** A deadline of which only {@code remaining} is left, as on an agent or after a restart. */
    public Deadline(Duration timeout, Duration remaining) {
        this.timeout = timeout;
        this.endNanos = System.nanoTime() + remaining.toNanos();
    }

    public static Deadline after(Duration timeout) {
        return new Deadline(timeout, timeout);
    }

    public Duration remaining() {
        return Duration.ofNanos(Math.max(0, endNanos - System.nanoTime()));
    }

    public boolean expired() {
        return remaining().isZero();
    }

    /** The shorter of {@code limit} and what remains. */
    public Duration atMost(Duration limit) {
        Duration remaining = remaining();
        return remaining.compareTo(limit) < 0 ? remaining : limit;
    }

    /** Throws if time is up or the thread was told to stop. Call it before each write. */
    public void check(String doing) {
        if (Thread.currentThread().isInterrupted()) {
            throw new Aborted();
        }
        if (expired()) {
            throw timedOut(doing);
        }
    }

    /** Sleeps for the pause or until the deadline, whichever comes first. */
    public void sleep(Duration pause) {
        try {
            TimeUnit.NANOSECONDS.sleep(atMost(pause).toNanos());
        } catch (InterruptedException e) {
            throw Aborted.keepingInterrupt();
        }
    }

    /** Runs work that may ignore interrupts on another thread, and stops waiting for it at the deadline or an abort. */
    public <T> T call(String doing, Callable<T> work) throws IOException {
        try (var task = new BackgroundTask<>(this, doing, work)) {
            return task.await();
        }
    }

    /** As {@link #call(String, Callable)}, but gives up with a {@link TimeoutException} after {@code patience}. */
    public <T> T call(String doing, Duration patience, Callable<T> work) throws IOException, TimeoutException {
        try (var task = new BackgroundTask<>(this, doing, work)) {
            return task.await(patience);
        }
    }

    /** Does the work while it holds the lock. */
    public <T> T withLock(Lock lock, String doing, Supplier<T> work) {
        try {
            if (!lock.tryLock(remaining().toNanos(), TimeUnit.NANOSECONDS)) {
                throw timedOut(doing);
            }
        } catch (InterruptedException e) {
            throw Aborted.keepingInterrupt();
        }
        try {
            return work.get();
        } finally {
            lock.unlock();
        }
    }

    public TimedOut timedOut(String state) {
        return timedOut(
                new Explanation(state, List.of(), "Raise " + argument("timeout") + ", or find out what is slow."));
    }

    public TimedOut timedOut(Explanation state) {
        String cause = "Timed out after " + Durations.format(timeout) + ": " + state.cause();
        return new TimedOut(new Explanation(
                cause.endsWith(".") ? cause : cause + ".", state.details(), state.remedy(), ErrorCode.TIMED_OUT));
    }

    /** The deadline passed. */
    public static final class TimedOut extends Failure {
        private static final long serialVersionUID = 1;

        private TimedOut(Explanation explanation) {
            super(explanation);
        }
    }

    /** The build was aborted or the program interrupted. */
    public static final class Aborted extends Failure {
        private static final long serialVersionUID = 1;

        public Aborted() {
            super(ErrorCode.ABORTED, "Aborted.", "Run it again to finish. What is already done is not repeated.");
        }

        /** For one that was caught as an {@link InterruptedException}, so that the next blocking call ends too. */
        public static Aborted keepingInterrupt() {
            Thread.currentThread().interrupt();
            return new Aborted();
        }
    }
}
