package io.jenkins.plugins.gitopsapply.git;

import java.util.function.BooleanSupplier;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** How the revision that a system reports relates to the commit that a run waits for. Its names are stored. */
@Restricted(NoExternalUse.class)
public enum RevisionMatch {
    SAME,
    /** The revision comes after the commit. */
    CONTAINS,
    /** The revision comes before the commit. */
    OLDER,
    /** Neither is in the other's history, as after a forced push. */
    UNRELATED,
    /** The history that could be read does not tell. */
    UNKNOWN;

    /**
     * Whether the run's change is in the revision. A later commit may have reverted or replaced it.
     *
     * @param unchanged says whether what the run changed is still the same in a later revision
     */
    public boolean hasChange(BooleanSupplier unchanged) {
        return this == SAME || (this == CONTAINS && unchanged.getAsBoolean());
    }
}
