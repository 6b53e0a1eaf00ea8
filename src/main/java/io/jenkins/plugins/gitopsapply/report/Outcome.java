package io.jenkins.plugins.gitopsapply.report;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** How a run ended, or that it has not. */
@Restricted(NoExternalUse.class)
public enum Outcome {
    RUNNING,
    SUCCEEDED,
    FAILED,
    ABORTED;

    @JsonValue
    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
