package io.jenkins.plugins.gitopsapply.cli.run;

import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.cli.ProcessEnvironment;
import io.jenkins.plugins.gitopsapply.cli.console.TerminalConsole;
import io.jenkins.plugins.gitopsapply.net.Threads;
import io.jenkins.plugins.gitopsapply.report.Outcome;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import io.jenkins.plugins.gitopsapply.report.TextReport;
import io.jenkins.plugins.gitopsapply.run.Operation;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunDriver;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import io.jenkins.plugins.gitopsapply.run.RunState;
import io.jenkins.plugins.gitopsapply.run.Runner;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The flags of the commands that write a report, and the running of an operation under them. */
@Restricted(NoExternalUse.class)
public final class ReportFlags {
    public static final int FAILURE = 1;
    private static final int CHANGES = 2;

    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    @Mixin
    RunFlags flags;

    @Mixin
    public ReportFolder reports;

    @Option(
            names = "--expect-plan",
            paramLabel = "DIGEST",
            description = "Write nothing unless the plan is the one with this digest.")
    @Nullable
    String expectPlan;

    @Option(names = "--label", paramLabel = "TEXT", description = "A title for the report.")
    @Nullable
    String label;

    @Option(names = "--detailed-exitcode", description = "Exit with 2 when a plan has changes.")
    boolean detailedExitCode;

    /** Runs an operation, and returns the exit code. A failure to build it is reported like any other. */
    public int run(ProcessEnvironment process, RunAction action, Supplier<Operation> operation) {
        Report report;
        try (var log = flags.openLog(
                command, flags.json() || action == RunAction.GET ? process.err() : process.out(), process)) {
            report = report(process, action, operation, log);
            TextReport.result(report).ifPresent(log::print);
        }
        Optional.ofNullable(report.error())
                .map(Explanation::text)
                .ifPresent(error -> TerminalConsole.behind(process.err(), process)
                        .ifPresentOrElse(
                                terminal -> terminal.printError(error),
                                () -> process.err().println(error)));
        // An interrupt would close the files' channels.
        boolean saved = Threads.despiteInterrupt(() -> reports.save(report, process));
        if (flags.json()) {
            process.out().println(Json.pretty(report));
        } else {
            Optional.ofNullable(report.listing()).ifPresent(text -> text.lines().forEach(process.out()::println));
        }
        if (!saved || report.outcome() != Outcome.SUCCEEDED) {
            return FAILURE;
        }
        return detailedExitCode && !action.writes() && report.changed() ? CHANGES : 0;
    }

    private Report report(ProcessEnvironment process, RunAction action, Supplier<Operation> operation, RunLog log) {
        try {
            reports.clear(process);
            var options = new RunOptions(action, flags.timeout(), expectPlan, label);
            RunContext context = RunContext.starting(options, log);
            return RunDriver.run(new Runner.Local(operation.get()), context);
        } catch (RuntimeException e) {
            return RunState.failed(Report.started(action, label), e, log).report();
        }
    }
}
