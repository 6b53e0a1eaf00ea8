package io.jenkins.plugins.gitopsapply.cli.console;

import static java.util.stream.Collectors.joining;

import io.jenkins.plugins.gitopsapply.cli.ProcessEnvironment;
import io.jenkins.plugins.gitopsapply.net.Durations;
import io.jenkins.plugins.gitopsapply.report.PlanLine;
import io.jenkins.plugins.gitopsapply.run.RunConsole;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import picocli.CommandLine.Help.Ansi.Style;

/** Colours a plan, and keeps what the run is waiting for on one line that it rewrites. */
@Restricted(NoExternalUse.class)
public final class TerminalConsole implements RunConsole {
    /** Set by the launcher to the numbers of the streams that are terminals. Java cannot tell that for one stream. */
    private static final String STREAMS = "GITOPS_APPLY_TERMINALS";

    private static final String ERASE_LINE = "\r\u001B[2K";
    /** The terminal cuts the status at its right edge, since a line that had wrapped could not be erased. */
    private static final String UNWRAPPED = "\u001B[?7l%s\u001B[?7h";

    private final PrintWriter stream;
    private final boolean colored;
    private final long startNanos = System.nanoTime();
    private boolean statusShown;

    private TerminalConsole(PrintWriter stream, boolean colored) {
        this.stream = stream;
        this.colored = colored;
    }

    /** The terminal that this stream of the process writes to, if it does. */
    public static Optional<TerminalConsole> behind(PrintWriter stream, ProcessEnvironment process) {
        String number = stream.equals(process.out()) ? "1" : "2";
        return process.variable(STREAMS)
                .filter(streams -> streams.contains(number)
                        && !"dumb".equals(process.environment().get("TERM")))
                .map(streams ->
                        new TerminalConsole(stream, process.variable("NO_COLOR").isEmpty()));
    }

    @Override
    public void print(String text) {
        endReminders();
        stream.println(text);
    }

    @Override
    public void printPlan(String text) {
        print(PlanLine.of(text).stream()
                .map(line -> switch (line.kind()) {
                    case ADDED -> color(Style.fg_green, line.text());
                    case REMOVED -> color(Style.fg_red, line.text());
                    case CHANGED -> color(Style.fg_yellow, line.text());
                    case OTHER -> line.text();
                })
                .collect(joining("\n")));
    }

    /** The cause stands out, and the details and the remedy after it stay plain. */
    public void printError(String text) {
        int end = (text + "\n").indexOf('\n');
        print(color(Style.fg_red, text.substring(0, end)) + text.substring(end));
    }

    @Override
    public Duration longestSilence() {
        return Duration.ofSeconds(1);
    }

    @Override
    public void remind(String status) {
        String elapsed =
                Durations.format(Duration.ofSeconds(TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - startNanos)));
        String line = "Waiting (" + elapsed + "): "
                + status.lines().map(String::strip).collect(joining(" "));
        stream.print(ERASE_LINE + UNWRAPPED.formatted(color(Style.faint, line)));
        stream.flush();
        statusShown = true;
    }

    @Override
    public void endReminders() {
        if (statusShown) {
            stream.print(ERASE_LINE);
            stream.flush();
            statusShown = false;
        }
    }

    private String color(Style style, String text) {
        return colored ? style.on() + text + Style.reset.on() : text;
    }
}
