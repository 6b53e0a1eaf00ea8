package io.jenkins.plugins.gitopsapply.cli.faults;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.cli.Terminal;
import io.jenkins.plugins.gitopsapply.lab.Program;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One job of the command line, on objects of its own, with a {@link FaultProxy} before each server. */
abstract class Scenario {
    final Path folder;
    final Terminal terminal;
    private final FaultInjector injector;
    private final List<FaultProxy> proxies = new ArrayList<>();

    Scenario(Path folder, FaultInjector injector) {
        this.folder = folder;
        this.terminal = new Terminal(folder);
        this.injector = injector;
    }

    /** The command, which prints JSON. */
    abstract List<String> arguments();

    /** A command that must change nothing once the first has done its job. */
    List<String> argumentsOfRepeat() {
        return arguments();
    }

    /** The flags that limit its time. */
    List<String> limits(Duration timeout) {
        return List.of("--timeout=" + timeout.toSeconds() + "s");
    }

    /** How long it may take with those {@link #limits}. */
    Duration longestRun(Duration timeout) {
        return timeout;
    }

    boolean endedAsMeant(Program run) {
        return run.exitCode() == 0;
    }

    /** Whether the command's output has a change. A password that Argo CD hides is an unverified one in every run. */
    boolean changed(JsonNode output) {
        return Json.items(output.required("changes"))
                .anyMatch(change -> !Json.text(change, "/action").equals("none")
                        && !change.path("unverified").asBoolean());
    }

    /** What holds however a run has ended. */
    abstract void checkNothingIsLost();

    /** @param inOneRun whether the first run got there by itself */
    abstract void checkDoneOnce(boolean inOneRun);

    /** Takes away what would slow the servers down for later cases. */
    abstract void cleanUp();

    /** The address at which the command is to reach a server. */
    final String proxy(String name, String url) throws IOException {
        var proxy = new FaultProxy(name, url, injector);
        proxies.add(proxy);
        return proxy.address();
    }

    final List<FaultProxy> proxies() {
        return proxies;
    }

    interface Maker {
        Scenario make(Path folder, FaultInjector injector) throws IOException;
    }
}
