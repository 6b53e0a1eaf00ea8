package io.jenkins.plugins.gitopsapply.report;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How a run ended, or that it has not. */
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
