package io.jenkins.plugins.gitopsapply.cli;

import io.jenkins.plugins.gitopsapply.net.Durations;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import java.time.Duration;
import picocli.CommandLine.Option;

/** The flags that every command has. */
final class RunFlags {
    @Option(
            names = "--timeout",
            paramLabel = "DURATION",
            description = "One deadline for the whole run. Default: " + RunOptions.DEFAULT_TIMEOUT + ".")
    String timeout = RunOptions.DEFAULT_TIMEOUT;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "text|json",
            description = "With json, standard output is the result alone and progress goes to standard error.")
    Output output = Output.TEXT;

    Duration timeout() {
        return Durations.require("--timeout", timeout);
    }

    boolean json() {
        return output == Output.JSON;
    }

    enum Output {
        TEXT,
        JSON
    }
}
