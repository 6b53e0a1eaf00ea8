package io.jenkins.plugins.gitopsapply.promote.repository;

import io.jenkins.plugins.gitopsapply.plan.masking.Secrets;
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

    BuildIdentity masked(Secrets secrets) {
        return new BuildIdentity(secrets.maskName(job), number, url == null ? null : secrets.mask(url), startMillis);
    }

    @Override
    public String toString() {
        return job + " #" + number;
    }
}
