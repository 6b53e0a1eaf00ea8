package io.jenkins.plugins.gitopsapply.promote.repository;

import java.io.Serializable;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The build that makes a commit.
 *
 * @param job its job's full name
 * @param startMillis when it started, in epoch milliseconds; 0 where that is not known
 */
@Restricted(NoExternalUse.class)
public record BuildIdentity(
        String job, int number, @Nullable String url, long startMillis) implements Serializable {
    public BuildIdentity {
        job = job.replaceAll("\\s+", " ").strip();
    }

    @Override
    public String toString() {
        return job + " #" + number;
    }
}
