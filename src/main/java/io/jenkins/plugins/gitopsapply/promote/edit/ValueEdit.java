package io.jenkins.plugins.gitopsapply.promote.edit;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A value that a promotion sets. Null stands for a key or file that is absent. */
@Restricted(NoExternalUse.class)
public record ValueEdit(
        ValueLocation location,
        @Nullable String before,
        @Nullable String after) {
    public boolean changes() {
        return !Objects.equals(before, after);
    }
}
