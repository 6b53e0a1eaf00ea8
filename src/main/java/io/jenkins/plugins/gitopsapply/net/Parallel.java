package io.jenkins.plugins.gitopsapply.net;

import static java.util.Objects.requireNonNullElse;

import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Does the same for many items at once, within a bound that spares the server. */
@Restricted(NoExternalUse.class)
public final class Parallel {
    private static final int BOUND = 8;

    private Parallel() {}

    /**
     * The results, in the items' order. After a failure no further item is started; those under way are let finish,
     * so that their outcome is known, and then the first failure is thrown.
     */
    public static <T, R> List<R> map(List<T> items, Function<T, R> work) {
        if (items.size() < 2) {
            return items.stream().map(work).toList();
        }
        var next = new AtomicInteger();
        var results = new ConcurrentSkipListMap<Integer, R>();
        var failure = new AtomicReference<RuntimeException>();
        Callable<Boolean> worker = () -> {
            int index;
            while (failure.get() == null && (index = next.getAndIncrement()) < items.size()) {
                try {
                    results.put(index, work.apply(items.get(index)));
                } catch (RuntimeException e) {
                    failure.compareAndSet(null, e);
                }
            }
            return true;
        };
        runAll(Collections.nCopies(Math.min(BOUND, items.size()), worker));
        RuntimeException first = failure.get();
        if (first != null) {
            throw first;
        }
        return List.copyOf(results.values());
    }

    public static <T> void forEach(List<T> items, Consumer<T> work) {
        map(items, item -> {
            work.accept(item);
            return true;
        });
    }

    private static void runAll(List<Callable<Boolean>> workers) {
        try {
            for (Future<Boolean> worker : Threads.workers().invokeAll(workers)) {
                worker.get();
            }
        } catch (InterruptedException e) {
            throw Deadline.Aborted.keepingInterrupt();
        } catch (ExecutionException e) {
            throw new Failure(Explanation.of(requireNonNullElse(e.getCause(), e))).causedBy(e);
        }
    }
}
