package io.jenkins.plugins.gitopsapply.promote.wait;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import io.jenkins.plugins.gitopsapply.net.Durations;
import io.jenkins.plugins.gitopsapply.report.Progress;
import java.time.Duration;
import java.util.List;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Keeps a target that is ready waiting until it has stayed so for a while.
 *
 * @param sinceMillis when it became ready, in epoch milliseconds; 0 until then
 * @param revision what it ran at that moment
 * @param healthStamp changes whenever its health does, so that a break between two polls is seen too; may be empty
 */
@Restricted(NoExternalUse.class)
public record Soak(long millis, long sinceMillis, String revision, String healthStamp) {
    public static final Soak NONE = of(Duration.ZERO);

    public static Soak of(Duration length) {
        return new Soak(length.toMillis(), 0, "", "");
    }

    /**
     * Takes in one poll. Someone else's later deploy is no break, but starts the time again.
     *
     * @param healthy false only where the target is known not to be
     * @param running the revision that it runs or is deploying
     */
    public SoakResult next(Progress progress, boolean healthy, String running, String stamp) {
        if (millis == 0 || progress.state() == Progress.State.FAILED) {
            return new SoakResult(this, progress);
        }
        String length = Durations.format(Duration.ofMillis(millis));
        long now = System.currentTimeMillis();
        boolean started = sinceMillis != 0 && running.equals(revision);
        if (started && !(healthy && stamp.equals(healthStamp))) {
            String state = healthy ? "its health changed and has come back" : "it " + progress.summary();
            return new SoakResult(this, progress.failing("did not stay healthy for " + length + ": " + state));
        }
        if (progress.state() == Progress.State.WAITING) {
            return new SoakResult(started ? this : new Soak(millis, 0, "", ""), progress);
        }
        Soak soak = started ? this : new Soak(millis, now, running, stamp);
        boolean over = now - soak.sinceMillis >= millis;
        return new SoakResult(
                soak,
                new Progress(
                                progress.subject(),
                                over ? Progress.State.READY : Progress.State.WAITING,
                                progress.summary()
                                        + (over ? ", and has stayed so for " : ", and must stay so for ")
                                        + length,
                                List.of(),
                                over ? "" : "It must leave time for " + argument("healthyFor") + ".",
                                progress.revision())
                        .withSync(progress.sync()));
    }

    public record SoakResult(Soak soak, Progress progress) {}
}
