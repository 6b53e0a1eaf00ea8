package io.jenkins.plugins.gitopsapply.net;

import io.jenkins.plugins.gitopsapply.Failure;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Repeats an attempt after transient failures, with growing, jittered pauses, until the deadline. */
@Restricted(NoExternalUse.class)
public record Retry(Deadline deadline, Consumer<String> status) {
    private static final Duration FIRST_CONTACT = Duration.ofSeconds(3);
    private static final long FIRST_PAUSE_MILLIS = 100;
    private static final long LONGEST_PAUSE_MILLIS = 3_000;

    /** Whether an attempt ended without an answer that will last: it was cut short, or met a transient error. */
    public static boolean isInconclusive(RuntimeException thrown) {
        return thrown instanceof Deadline.TimedOut
                || thrown instanceof Deadline.Aborted
                || (thrown instanceof Failure failure && failure.isTransient());
    }

    /** An attempt that writes must begin by reading, since an unanswered write may have been carried out. */
    public <T> T call(Supplier<T> attempt) {
        Failure last = null;
        for (long pause = FIRST_PAUSE_MILLIS; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MILLIS)) {
            try {
                return attempt.get();
            } catch (Deadline.TimedOut e) {
                throw last == null ? e : deadline.timedOut(last.explanation());
            } catch (Failure e) {
                if (!e.isTransient()) {
                    throw e;
                }
                last = e;
            }
            status.accept("Retrying: " + last.explanation().cause());
            deadline.sleep(Duration.ofMillis(ThreadLocalRandom.current().nextLong(pause / 2, pause)));
            if (deadline.expired()) {
                throw deadline.timedOut(last.explanation());
            }
        }
    }

    /**
     * For a first contact: an address that does not answer is likely wrong, so it is soon given up on.
     *
     * @param persist whether to go on until the deadline after all
     */
    public <T> T briefly(Supplier<T> attempt, BooleanSupplier persist) {
        Deadline window = Deadline.after(FIRST_CONTACT);
        return call(() -> {
            try {
                return attempt.get();
            } catch (TransientFailure e) {
                throw window.expired() && !persist.getAsBoolean() ? new Failure(e.explanation()) : e;
            }
        });
    }

    public <T> T briefly(Supplier<T> attempt) {
        return briefly(attempt, () -> false);
    }

    public void run(Runnable attempt) {
        call(() -> {
            attempt.run();
            return true;
        });
    }
}
