package io.jenkins.plugins.gitopsapply.jenkins.console;

import static java.util.stream.Collectors.joining;

import hudson.model.TaskListener;
import io.jenkins.plugins.gitopsapply.ArgumentNames;
import io.jenkins.plugins.gitopsapply.net.Threads;
import io.jenkins.plugins.gitopsapply.report.PlanLine;
import io.jenkins.plugins.gitopsapply.run.RunConsole;
import io.jenkins.plugins.gitopsapply.run.RunLog;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * A build's console, on the controller or an agent. It prints also from a thread that has been interrupted.
 *
 * @param notes encoded on the controller, since Jenkins shows only notes that it has signed
 */
@Restricted(NoExternalUse.class)
public record BuildConsole(TaskListener listener, Map<PlanLine.LineKind, String> notes)
        implements RunConsole, Serializable {
    /** Call it on the controller, once for a run: it signs the notes. */
    public static BuildConsole of(TaskListener listener) {
        return new BuildConsole(
                listener,
                Map.of(
                        PlanLine.LineKind.ADDED, note("success-color"),
                        PlanLine.LineKind.REMOVED, note("error-color"),
                        PlanLine.LineKind.CHANGED, note("warning-color")));
    }

    private static String note(String color) {
        try {
            return new ColorNote(color).encode();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** @param secrets the build's own, to be masked */
    public RunLog openLog(ArgumentNames arguments, List<String> secrets) {
        var log = new RunLog(this, arguments);
        secrets.forEach(log.secrets()::addIndirect);
        return log;
    }

    @Override
    public void print(String text) {
        Threads.runDespiteInterrupt(() -> {
            listener.getLogger().println(text);
            listener.getLogger().flush();
        });
    }

    @Override
    public void printPlan(String text) {
        print(PlanLine.of(text).stream()
                .map(line -> notes.getOrDefault(line.kind(), "") + line.text())
                .collect(joining("\n")));
    }
}
