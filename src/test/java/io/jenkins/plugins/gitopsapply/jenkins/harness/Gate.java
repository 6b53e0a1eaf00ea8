package io.jenkins.plugins.gitopsapply.jenkins.harness;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Holds whichever thread runs it until it is opened, so that a test can act at an exact point. */
public final class Gate implements Runnable, AutoCloseable {
    private final CompletableFuture<Boolean> reached = new CompletableFuture<>();
    private final CompletableFuture<Boolean> opened = new CompletableFuture<>();

    /** An interrupt does not end it. */
    @Override
    public void run() {
        reached.complete(true);
        opened.join();
    }

    public void awaitArrival() throws Exception {
        reached.get(3, TimeUnit.MINUTES);
    }

    public void open() {
        opened.complete(true);
    }

    @Override
    public void close() {
        open();
    }
}
