package io.jenkins.plugins.gitopsapply.lab;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.report.MarkdownReport;
import io.jenkins.plugins.gitopsapply.report.Outcome;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.report.TextReport;
import io.jenkins.plugins.gitopsapply.run.Operation;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunDriver;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import io.jenkins.plugins.gitopsapply.run.Runner;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** What a user sees of a run: its report and its console. */
public record RunResult(Report report, String console) {
    public static RunResult of(Operation operation, RunOptions options) {
        return of(operation, options, line -> {});
    }

    /** @param watcher sees each piece of console output as it is printed */
    public static RunResult of(Operation operation, RunOptions options, Consumer<String> watcher) {
        return of(operation, options, watcher, List.of());
    }

    /** @param secrets the values that the build treats as secret */
    public static RunResult of(
            Operation operation, RunOptions options, Consumer<String> watcher, List<String> secrets) {
        var lines = new ConcurrentLinkedQueue<String>();
        try (var log = new RunLog(watcher.andThen(lines::add)::accept)) {
            secrets.forEach(log.secrets()::addIndirect);
            Report report = RunDriver.run(new Runner.Local(operation), RunContext.starting(options, log));
            return new RunResult(report, String.join("\n", lines));
        }
    }

    /** A watcher that does something, once, at the moment when the console shows these words. */
    public static Consumer<String> once(String words, Runnable action) {
        var done = new AtomicBoolean();
        return line -> {
            if (line.contains(words) && !done.getAndSet(true)) {
                action.run();
            }
        };
    }

    public Report succeeded() {
        assertThat(report.outcome()).as("%s%n%s", console, report.error()).isEqualTo(Outcome.SUCCEEDED);
        return report;
    }

    /** The whole message, of a run that must have failed. */
    public String failure() {
        assertThat(report.outcome()).as(console).isEqualTo(Outcome.FAILED);
        return requireNonNull(report.error()).text();
    }

    /** All that is shown or kept, to search for secrets. */
    public String everything() {
        return console + Json.write(report) + TextReport.diff(report) + MarkdownReport.of(report);
    }
}
