package io.jenkins.plugins.gitopsapply.plan;

import java.util.List;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * One piece of an apply. Lower stages come first, and the writes of one stage run at the same time.
 *
 * @param subjects the objects whose changes it carries out; a change is done when all of its writes are
 */
@Restricted(NoExternalUse.class)
public record Write(int stage, List<Subject> subjects, Runnable action) {
    public Write {
        subjects = List.copyOf(subjects);
    }

    public Write(int stage, Subject subject, Runnable action) {
        this(stage, List.of(subject), action);
    }
}
