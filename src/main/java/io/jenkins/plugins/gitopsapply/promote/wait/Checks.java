package io.jenkins.plugins.gitopsapply.promote.wait;

import io.jenkins.plugins.gitopsapply.plan.Subject;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Where the user's own checks stand: the block of a Pipeline step, which its front end runs. */
@Restricted(NoExternalUse.class)
public enum Checks {
    NONE,
    PENDING,
    PASSED,
    FAILED;

    /** Their name in a report's waits. See {@link ChecksWait#isRunning}. */
    public static final Subject SUBJECT = new Subject("Block", "checks", null);
}
