package io.jenkins.plugins.gitopsapply.run;

import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Retry;
import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** What an operation works with. */
@Restricted(NoExternalUse.class)
public record RunContext(RunOptions options, Deadline deadline, RunLog log) {
    private static final Duration PAUSE = Duration.ofMillis(250);

    /** For a run whose timeout starts now. */
    public static RunContext starting(RunOptions options, RunLog log) {
        return new RunContext(options, Deadline.after(options.timeout()), log);
    }

    /** The same run, with only this long for a part of it. */
    public RunContext within(Duration limit) {
        return new RunContext(options, Deadline.after(limit), log);
    }

    /** The same run with no console, for work whose messages a later phase repeats. */
    public RunContext silent() {
        return new RunContext(options, deadline, log.silent());
    }

    public Secrets secrets() {
        return log.secrets();
    }

    /** Waits, between writes, until there is nothing in the way. The obstacle is a sentence without its full stop. */
    public void await(Supplier<Optional<String>> obstacle) {
        for (Optional<String> left = obstacle.get(); left.isPresent(); left = obstacle.get()) {
            log.status(left.get() + ".");
            deadline.sleep(PAUSE);
            deadline.check(left.get());
        }
    }

    public Retry retry() {
        return new Retry(deadline, log::status);
    }
}
