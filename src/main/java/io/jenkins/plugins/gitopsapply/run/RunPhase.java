package io.jenkins.plugins.gitopsapply.run;

import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** What a run does next. Its names are stored. */
@Restricted(NoExternalUse.class)
public enum RunPhase {
    /** Read, validate and compare. */
    PLAN,
    /** Carry out the plan's writes. */
    WRITE,
    /** Poll until the change is live, or has failed and was rolled back. */
    WAIT,
    /** After a failure, drop the plan that was not applied, or stop the syncs that still run. */
    UNDO,
    DONE
}
