package io.jenkins.plugins.gitopsapply.run;

import static java.util.Objects.requireNonNull;

import io.jenkins.plugins.gitopsapply.ArgumentNames;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.net.Threads;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import io.jenkins.plugins.gitopsapply.report.Event;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.report.TextReport;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The console of one run. It masks secrets, keeps a timeline, and repeats what is being waited for after some
 * silence, even while a call is blocked.
 */
@Restricted(NoExternalUse.class)
public final class RunLog implements AutoCloseable {
    private static final System.Logger LOGGER = System.getLogger(RunLog.class.getName());

    /** Null in a silent log, which has no reminders either and need not be closed. */
    private final @Nullable RunConsole console;

    private final ArgumentNames arguments;
    private final Secrets secrets;
    private final List<Event> events = new ArrayList<>();
    private final Set<String> warnings = new LinkedHashSet<>();
    private String status = "Working";
    private @Nullable Future<?> reminder;

    public RunLog(RunConsole console) {
        this(console, ArgumentNames.PIPELINE);
    }

    public RunLog(RunConsole console, ArgumentNames arguments) {
        this(console, arguments, new Secrets());
    }

    private RunLog(@Nullable RunConsole console, ArgumentNames arguments, Secrets secrets) {
        this.secrets = secrets;
        this.console = console;
        this.arguments = arguments;
    }

    /** A log that masks the same secrets, and prints nothing. */
    RunLog silent() {
        return new RunLog(null, arguments, secrets);
    }

    /** For a front end, which knows the type of the console that it has given. A silent log has none. */
    public <T extends RunConsole> T console(Class<T> type) {
        return type.cast(requireNonNull(console));
    }

    public ArgumentNames arguments() {
        return arguments;
    }

    /** A message as its user may see it: masked, with arguments as they spell them, and with no control character. */
    public String shown(String message) {
        return TextReport.printable(secrets.mask(arguments.spellIn(message)));
    }

    /** An error as its user may see it. The exceptions behind it go to the verbose log. */
    public Explanation explain(Throwable thrown) {
        Explanation.causes(thrown)
                .forEach(cause -> LOGGER.log(System.Logger.Level.DEBUG, () -> shown("Caused by: " + cause)));
        return Explanation.of(thrown).map(this::shown);
    }

    public Secrets secrets() {
        return secrets;
    }

    public synchronized void print(String text) {
        if (console != null) {
            console.print(shown(text));
            remindLater(console);
        }
    }

    synchronized void printPlan(Report report) {
        if (console != null) {
            console.printPlan(shown(TextReport.plan(report)));
            remindLater(console);
        }
    }

    /** Prints something that happened, and adds its first line to the timeline. */
    public synchronized void event(String text) {
        String time = Instant.now().truncatedTo(ChronoUnit.MILLIS).toString();
        events.add(new Event(time, shown(text).lines().findFirst().orElse("")));
        print(text);
    }

    /** Tells, once, of something that is probably a mistake but does not stop the run. */
    public synchronized void warn(String text) {
        if (warnings.add(text)) {
            print("Warning: " + text);
        }
    }

    /** Those that {@link #warn} has printed, as the user saw them. */
    public synchronized List<String> warnings() {
        return warnings.stream().map(this::shown).toList();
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
        if (console != null && reminder == null) {
            remindLater(console);
        }
    }

    /** Gives a report the warnings, and the events since the last call. */
    synchronized Report addTo(Report report) {
        Report told = report.withEvents(List.copyOf(events)).withWarnings(warnings());
        events.clear();
        return told;
    }

    private void remindLater(RunConsole shownOn) {
        cancelReminder();
        reminder = Threads.timer()
                .schedule(() -> remind(shownOn), shownOn.longestSilence().toMillis(), TimeUnit.MILLISECONDS);
    }

    private synchronized void remind(RunConsole shownOn) {
        if (reminder != null) {
            shownOn.remind(shown(status));
            remindLater(shownOn);
        }
    }

    @Override
    public synchronized void close() {
        cancelReminder();
        if (console != null) {
            console.endReminders();
        }
    }

    private void cancelReminder() {
        if (reminder != null) {
            reminder.cancel(false);
            reminder = null;
        }
    }
}
