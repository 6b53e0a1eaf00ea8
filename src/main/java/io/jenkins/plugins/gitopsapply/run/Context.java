package io.jenkins.plugins.gitopsapply.run;

import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Retry;
import io.jenkins.plugins.gitopsapply.plan.Secrets;

/** What an operation works with. */
public record Context(Options options, Deadline deadline, Log log) {
    public Secrets secrets() {
        return log.secrets();
    }

    public Retry retry() {
        return new Retry(deadline, log::status);
    }
}
