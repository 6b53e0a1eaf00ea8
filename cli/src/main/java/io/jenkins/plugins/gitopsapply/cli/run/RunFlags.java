package io.jenkins.plugins.gitopsapply.cli.run;

import io.jenkins.plugins.gitopsapply.cli.ProcessEnvironment;
import io.jenkins.plugins.gitopsapply.cli.console.TerminalConsole;
import io.jenkins.plugins.gitopsapply.net.Durations;
import io.jenkins.plugins.gitopsapply.run.RunConsole;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.io.PrintWriter;
import java.time.Duration;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The flags that every command has. */
@Restricted(NoExternalUse.class)
public final class RunFlags {
    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            description = "One deadline for the whole run. Default: " + RunOptions.DEFAULT_TIMEOUT + ".")
    public String timeout = RunOptions.DEFAULT_TIMEOUT;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "text|json",
            description = "With json, standard output is the result alone and progress goes to standard error.")
    Output output = Output.TEXT;

    @Option(names = "--verbose", description = "Print each request, and the causes of an error, on standard error.")
    boolean verbose;

    public Duration timeout() {
        return Durations.require("--timeout", timeout);
    }

    /** A log that prints on this stream, and spells arguments as this command's flags. */
    public RunLog openLog(CommandSpec command, PrintWriter console, ProcessEnvironment process) {
        RunConsole plain = console::println;
        if (verbose) {
            VerboseLog.printTo(process.err());
        }
        // The lines of --verbose would break a line that is being rewritten.
        return new RunLog(
                verbose
                        ? plain
                        : TerminalConsole.behind(console, process)
                                .map(RunConsole.class::cast)
                                .orElse(plain),
                FlagNames.of(command));
    }

    public boolean json() {
        return output == Output.JSON;
    }

    enum Output {
        TEXT,
        JSON
    }
}
