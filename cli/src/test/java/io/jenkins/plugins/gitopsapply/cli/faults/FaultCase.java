package io.jenkins.plugins.gitopsapply.cli.faults;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.lab.Program;
import io.jenkins.plugins.gitopsapply.net.Durations;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One fault at one request of a scenario, and the rerun after it.
 *
 * @param due when the request came in a run without faults
 */
record FaultCase(String title, Scenario.Maker maker, String request, Duration due, Fault fault) {
    private static final Duration AMPLE = Duration.ofMinutes(2);
    private static final Pattern WAITED = Pattern.compile("No (?:answer to|SSH handshake with) .*? within (\\w+)");

    /** Every case of a scenario, found by running it once. */
    static List<FaultCase> of(String title, Scenario.Maker maker, ScenarioFactory factory) {
        FaultInjector observer = FaultInjector.none();
        Scenario scenario = factory.set(maker, observer);
        observer.startClock();
        runToItsEnd(scenario);
        Map<String, Duration> requests = observer.requests();
        scenario.checkDoneOnce(true);
        scenario.cleanUp();
        return requests.keySet().stream()
                .sorted()
                .flatMap(request -> Stream.of(Fault.values())
                        .filter(fault -> fault.appliesTo(request))
                        .map(fault ->
                                new FaultCase(title, maker, request, requireNonNull(requests.get(request)), fault)))
                .toList();
    }

    /** Returns false if the run never made the request, as when it needed fewer polls than the first did. */
    boolean test(ScenarioFactory factory) {
        Duration timeout = fault.holdsUp() ? Duration.ofSeconds(3 + 2 * due.toSeconds()) : AMPLE;
        while (true) {
            var injector = new FaultInjector(request, fault);
            Scenario scenario = factory.set(maker, injector);
            boolean succeeded;
            try {
                succeeded = fault == Fault.KILL ? kill(scenario, injector) : endure(scenario, timeout);
                injector.disarm();
                converge(scenario, succeeded);
            } finally {
                scenario.cleanUp();
            }
            if (injector.injected() || succeeded) {
                return injector.injected();
            }
            // The machine was too busy to get as far as the request.
            timeout = timeout.multipliedBy(2);
            assertThat(timeout).isLessThan(AMPLE.multipliedBy(2));
        }
    }

    private boolean endure(Scenario scenario, Duration timeout) {
        Duration allowed = scenario.longestRun(timeout);
        // A run that ignores its deadline either hangs, or waits for the whole of a request's own, longer limit and
        // says so.
        Program run = assertTimeoutPreemptively(allowed.plus(AMPLE), () -> run(scenario, timeout), "The run hangs.");
        assertThat(WAITED.matcher(run.errors()).results().map(found -> Durations.require("wait", found.group(1))))
                .as("It waited for a request beyond its deadline:%n%s", run.errors())
                .allSatisfy(waited -> assertThat(waited).isLessThanOrEqualTo(allowed));
        assertThat(run.errors()).doesNotContain("Unexpected error", "\tat ");
        if (!scenario.endedAsMeant(run)) {
            assertThat(fault.holdsUp())
                    .as("It did not recover:%n%s", run.errors())
                    .isTrue();
            assertThat(run.errors()).containsPattern("Timed out after|No answer to|No SSH handshake");
        }
        return scenario.endedAsMeant(run);
    }

    private static boolean kill(Scenario scenario, FaultInjector injector) {
        Process process = scenario.terminal.start(command(scenario.arguments(), scenario.limits(AMPLE)));
        CompletableFuture.anyOf(injector.answered(), process.onExit()).join();
        return process.destroyForcibly().onExit().join().exitValue() == 0;
    }

    private static void converge(Scenario scenario, boolean succeeded) {
        scenario.checkNothingIsLost();
        if (!succeeded) {
            runToItsEnd(scenario);
        }
        Program again = scenario.terminal.run(command(scenario.argumentsOfRepeat(), scenario.limits(AMPLE)));
        assertThat(scenario.changed(Json.parse(again.succeeded())))
                .as(again.errors())
                .isFalse();
        scenario.checkNothingIsLost();
        scenario.checkDoneOnce(succeeded);
    }

    private static void runToItsEnd(Scenario scenario) {
        Program run = run(scenario, AMPLE);
        assertThat(scenario.endedAsMeant(run)).as(run.errors()).isTrue();
    }

    private static Program run(Scenario scenario, Duration timeout) {
        return scenario.terminal.run(command(scenario.arguments(), scenario.limits(timeout)));
    }

    private static String[] command(List<String> arguments, List<String> limits) {
        return Stream.of(arguments, limits, List.of("--output=json"))
                .flatMap(List::stream)
                .toArray(String[]::new);
    }

    @Override
    public String toString() {
        return title + ": " + fault + " at " + request;
    }
}
