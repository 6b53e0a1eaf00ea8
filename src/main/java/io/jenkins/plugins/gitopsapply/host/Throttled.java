package io.jenkins.plugins.gitopsapply.host;

import io.jenkins.plugins.gitopsapply.net.Durations;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import java.time.Duration;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The host's rate limit is reached. Until the pause is over, this JVM sends the host nothing with that credential. */
@Restricted(NoExternalUse.class)
public final class Throttled extends TransientFailure {
    private static final long serialVersionUID = 1;

    private final Duration pause;

    Throttled(String host, Duration pause) {
        super(
                "The rate limit of " + host + " is reached. It takes requests again in " + Durations.format(pause)
                        + ".",
                "Run fewer builds at a time, or give them an account that nothing else uses.");
        this.pause = pause;
    }

    /** How long to wait, from when this was thrown. */
    public Duration pause() {
        return pause;
    }
}
