package io.jenkins.plugins.gitopsapply.run.wait;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.jenkins.plugins.gitopsapply.report.Progress;
import java.util.Optional;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** How {@link OnFailure} rolls a change back. It is stored as a {@link WaitCondition} is. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@Restricted(NoExternalUse.class)
public interface Recovery {
    /** Why it is known beforehand to be impossible, as the end of a sentence. */
    Optional<String> obstacle();

    /**
     * Decides what to roll back to, and writes nothing. The result's condition does the work, and ends as that failure.
     *
     * @param failed the condition as it was when it failed
     */
    PollResult start(WaitCondition failed, Progress failure, PollContext context);

    /** A failure, with the reason that it stays. */
    static Progress declined(Progress failure, String reason) {
        return failure.withDetail("It was not rolled back: " + reason);
    }
}
