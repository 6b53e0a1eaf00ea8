package io.jenkins.plugins.gitopsapply.run;

import io.jenkins.plugins.gitopsapply.net.Threads;
import io.jenkins.plugins.gitopsapply.plan.Secrets;
import io.jenkins.plugins.gitopsapply.report.Event;
import io.jenkins.plugins.gitopsapply.report.TextReport;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The console of one run. It masks secrets, keeps a timeline, and repeats what is being waited for after ten seconds of
 * silence, even while a call is blocked.
 */
public final class Log implements AutoCloseable {
    private static final Duration SILENCE = Duration.ofSeconds(10);

    private final Consumer<String> console;
    private final Secrets secrets = new Secrets();
    private final List<Event> events = new ArrayList<>();
    private String status = "Working";
    private @Nullable Future<?> reminder;

    public Log(Consumer<String> console) {
        this.console = console;
    }

    public Secrets secrets() {
        return secrets;
    }

    public synchronized void print(String text) {
        console.accept(TextReport.printable(secrets.mask(text)));
        remindLater();
    }

    /** Prints something that happened, and adds its first line to the timeline. */
    public synchronized void event(String text) {
        String time = Instant.now().truncatedTo(ChronoUnit.MILLIS).toString();
        events.add(new Event(time, secrets.mask(text).lines().findFirst().orElse("")));
        print(text);
    }

    /** Says what is being waited for, if that has changed. */
    public synchronized void status(String text) {
        if (!text.equals(status)) {
            status = text;
            event(text);
        }
    }

    /** Sets what a reminder will say, without printing it now. */
    public synchronized void doing(String text) {
        status = text;
        if (reminder == null) {
            remindLater();
        }
    }

    /** The events since the last call. */
    public synchronized List<Event> takeEvents() {
        List<Event> taken = List.copyOf(events);
        events.clear();
        return taken;
    }

    private void remindLater() {
        close();
        reminder = Threads.timer().schedule(this::remind, SILENCE.toMillis(), TimeUnit.MILLISECONDS);
    }

    private synchronized void remind() {
        if (reminder != null) {
            print("Still waiting: " + status);
        }
    }

    @Override
    public synchronized void close() {
        if (reminder != null) {
            reminder.cancel(false);
            reminder = null;
        }
    }
}
