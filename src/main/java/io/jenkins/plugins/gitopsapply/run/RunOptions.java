package io.jenkins.plugins.gitopsapply.run;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.plan.Digest;
import io.jenkins.plugins.gitopsapply.report.Report;
import io.jenkins.plugins.gitopsapply.report.RunAction;
import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * What every operation is told.
 *
 * @param expectPlan the digest of the only plan that may be applied
 */
@Restricted(NoExternalUse.class)
public record RunOptions(
        RunAction action,
        Duration timeout,
        @Nullable String expectPlan,
        @Nullable String label) implements Serializable {
    public static final String DEFAULT_TIMEOUT = "10m";

    public RunOptions {
        if (expectPlan != null && !Digest.isWellFormed(expectPlan)) {
            throw Failure.invalid(
                    argument("expectPlan") + " \"" + expectPlan + "\" is not a plan's digest.",
                    "Pass the whole digest that the plan returned.");
        }
    }

    /** For work that makes no plan of its own. */
    public static RunOptions of(RunAction action, Duration timeout) {
        return new RunOptions(action, timeout, null, null);
    }

    public Report startReport() {
        return Report.started(action, label);
    }
}
