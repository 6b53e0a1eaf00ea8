package io.jenkins.plugins.gitopsapply.lab;

import static java.util.Objects.requireNonNull;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.run.Operation;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunDriver;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import io.jenkins.plugins.gitopsapply.run.RunOptions;
import io.jenkins.plugins.gitopsapply.run.RunPhase;
import io.jenkins.plugins.gitopsapply.run.RunState;
import io.jenkins.plugins.gitopsapply.run.Runner;
import java.time.Duration;

/** Advances a run one call at a time, each from its stored JSON and with a new driver, as after a restart of Jenkins. */
public record SteppedRun(Operation operation, RunOptions options, RunLog log) {
    /** Plans and writes. */
    public RunState start() {
        RunState state = advance(RunState.planning(options), options.timeout());
        return state.phase() == RunPhase.WRITE ? advance(state, options.timeout()) : state;
    }

    public RunState advance(RunState state, Duration remaining) {
        var context = new RunContext(options, new Deadline(options.timeout(), remaining), log);
        try (var driver = new RunDriver(new Runner.Local(operation), context)) {
            return driver.advance(Json.read(Json.write(state), RunState.class)).state();
        }
    }

    /** The error of a run that is found with its deadline passed. */
    public String timeOut(RunState state) {
        return requireNonNull(advance(state, Duration.ZERO).report().error()).text();
    }
}
