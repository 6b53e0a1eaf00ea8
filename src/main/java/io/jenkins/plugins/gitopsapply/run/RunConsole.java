package io.jenkins.plugins.gitopsapply.run;

import io.jenkins.plugins.gitopsapply.report.PlanLine;
import java.time.Duration;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Where a front end shows a run. Every text has been masked, and has no control characters. */
@FunctionalInterface
@Restricted(NoExternalUse.class)
public interface RunConsole {
    void print(String text);

    /** A console that has colours takes them from {@link PlanLine}. */
    default void printPlan(String text) {
        print(text);
    }

    /** How long nothing may be printed before a reminder. */
    default Duration longestSilence() {
        return Duration.ofSeconds(10);
    }

    /** Says what a silent run is waiting for. */
    default void remind(String status) {
        print("Still waiting: " + status);
    }

    /** No more reminders follow. */
    default void endReminders() {}
}
