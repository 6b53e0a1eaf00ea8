package io.jenkins.plugins.gitopsapply.run;

import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Retry;
import io.jenkins.plugins.gitopsapply.plan.Secrets;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/** What an operation works with. */
public record Context(Options options, Deadline deadline, Log log) {
    private static final Duration PAUSE = Duration.ofMillis(250);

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
