package io.jenkins.plugins.gitopsapply;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The sort of a failure, for programs that decide by it. A report's JSON has it, so no code may be changed or removed. */
@Restricted(NoExternalUse.class)
public enum ErrorCode {
    /** An argument or a manifest is wrong, and nothing was written. */
    INVALID_INPUT,
    /** The plan is not the one that {@code expectPlan} names. */
    PLAN_CHANGED,
    /** A server refused the login or lacks a permission for it. */
    ACCESS_DENIED,
    /** A server or the agent could not be reached, or could not answer just then. */
    UNAVAILABLE,
    /** Someone else's change came after this run's. */
    SUPERSEDED,
    TIMED_OUT,
    ABORTED,
    /** Jenkins restarted, or the agent lost the plan, at a point from which the run cannot go on. */
    INTERRUPTED,
    /** A fault in this program. */
    UNEXPECTED,
    /** Any other failure. */
    FAILED;

    @JsonValue
    public String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The code for a server's error answer. */
    public static ErrorCode ofStatus(int status, boolean isTransient) {
        if (isTransient) {
            return UNAVAILABLE;
        }
        return status == 401 || status == 403 ? ACCESS_DENIED : FAILED;
    }
}
