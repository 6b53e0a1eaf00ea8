package io.jenkins.plugins.gitopsapply.promote.wait;

import io.jenkins.plugins.gitopsapply.plan.Subject;
import java.io.Serializable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Where the user's own checks stand: the block of a Pipeline step, which its front end runs.
 *
 * @param failure why they failed; empty unless they did
 */
@Restricted(NoExternalUse.class)
public record Checks(CheckStatus status, String failure) implements Serializable {
    public static final Checks NONE = new Checks(CheckStatus.NONE, "");
    public static final Checks PENDING = new Checks(CheckStatus.PENDING, "");
    public static final Checks PASSED = new Checks(CheckStatus.PASSED, "");

    /** Their name in a report's waits. See {@link ChecksWait#isRunning}. */
    public static final Subject SUBJECT = new Subject("Block", "checks", null);

    public static Checks failed(String why) {
        return new Checks(CheckStatus.FAILED, why);
    }

    public enum CheckStatus {
        NONE,
        PENDING,
        PASSED,
        FAILED
    }
}
