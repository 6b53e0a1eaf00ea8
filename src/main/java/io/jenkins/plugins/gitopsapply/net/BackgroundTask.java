package io.jenkins.plugins.gitopsapply.net;

import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Work on another thread, so that its caller can do something else meanwhile, and can stop waiting for it. */
@Restricted(NoExternalUse.class)
public final class BackgroundTask<T> implements AutoCloseable {
    private final Deadline deadline;
    private final String doing;
    private final Future<T> future;

    /** @param doing says, if the deadline passes, what had not happened */
    public BackgroundTask(Deadline deadline, String doing, Callable<T> work) {
        deadline.check(doing);
        this.deadline = deadline;
        this.doing = doing;
        this.future = Threads.workers().submit(work);
    }

    /** The result of work that throws no {@link IOException}. */
    public T result() {
        try {
            return await();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Empty if the work, which goes on, takes longer than {@code patience}. */
    public Optional<T> resultWithin(Duration patience) {
        try {
            return Optional.of(await(patience));
        } catch (TimeoutException e) {
            return Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    T await() throws IOException {
        try {
            return await(deadline.remaining());
        } catch (TimeoutException e) {
            throw deadline.timedOut(doing);
        }
    }

    /** @throws TimeoutException if the patience ends before the deadline does */
    T await(Duration patience) throws IOException, TimeoutException {
        try {
            return future.get(deadline.atMost(patience).toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            throw Deadline.Aborted.keepingInterrupt();
        } catch (TimeoutException e) {
            deadline.check(doing);
            throw e;
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RuntimeException unchecked) {
                throw unchecked;
            }
            if (e.getCause() instanceof Error error) {
                throw new Failure(Explanation.of(error)).causedBy(error);
            }
            throw e.getCause() instanceof IOException io ? io : new IOException(e.getCause());
        }
    }

    /** Interrupts the work, if it is still under way. */
    @Override
    public void close() {
        future.cancel(true);
    }
}
