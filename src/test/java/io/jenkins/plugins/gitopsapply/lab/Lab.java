package io.jenkins.plugins.gitopsapply.lab;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jenkins.plugins.gitopsapply.net.Deadline;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/** The real servers that {@code bin/lab} started. A test that asks for them where there are none is skipped. */
public final class Lab {
    static final String MISSING = "This test needs the real servers: run bin/test.";

    private static final String RUN =
            Long.toString(ThreadLocalRandom.current().nextLong(1L << 30), Character.MAX_RADIX);
    private static final AtomicInteger NAMES = new AtomicInteger();

    private Lab() {}

    /** A value that the lab published, such as {@code INGRESS} or {@code CI_TOKEN}. */
    public static String setting(String name) {
        assumeTrue(System.getenv("LAB_DIR") != null, MISSING);
        return requireNonNull(System.getenv("LAB_" + name), name);
    }

    /** The certificate of the lab's TLS ports, which also serves as a client certificate. */
    public static String certificate() {
        return read("tls.crt");
    }

    public static String read(String file) {
        try {
            return Files.readString(Path.of(setting("DIR"), file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A name that no other test uses, so that all can share the servers. */
    public static String unique(String stem) {
        return stem + "-" + RUN + NAMES.incrementAndGet();
    }

    /** The text with each such name cut back to its stem. */
    public static String withoutUnique(String text) {
        return text.replaceAll("-" + RUN + "\\d+", "");
    }

    public static void restart(String server) {
        Program.run("", setting("SCRIPT"), "restart", setting("DIR"), server).succeeded();
    }

    /** Freezes a server, such as {@code controller}, while the action runs. Only for {@code @Isolated} tests. */
    public static void whilePaused(String server, Runnable action) {
        String pid = read(server + ".pid").strip();
        Program.run("", "bash", "-c", "kill -STOP " + pid).succeeded();
        try {
            action.run();
        } finally {
            Program.run("", "bash", "-c", "kill -CONT " + pid).succeeded();
        }
    }

    /** Waits for something that a server does in its own time. */
    public static void await(String what, BooleanSupplier condition) {
        Deadline deadline = Deadline.after(Duration.ofMinutes(2));
        while (!condition.getAsBoolean()) {
            deadline.check(what);
            deadline.sleep(Duration.ofMillis(200));
        }
    }
}
