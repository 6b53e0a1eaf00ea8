package io.jenkins.plugins.gitopsapply.argocd.kind;

import io.jenkins.plugins.gitopsapply.plan.Subject;
import io.jenkins.plugins.gitopsapply.plan.Write;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The order of writes: what others need comes first, and goes last. */
@Restricted(NoExternalUse.class)
public enum WriteOrder {
    TRUST,
    CREDENTIAL_TEMPLATES,
    PROJECTS,
    REPOSITORIES_AND_CLUSTERS,
    /** While two clusters share a name, no application can be saved with it. */
    DELETE_REPLACED_CLUSTERS,
    /** A set that leaves its applications goes before anyone else writes them, since it would revert that. */
    DETACH_APPLICATIONS,
    APPLICATIONS,
    DELETE_APPLICATION_SETS,
    DELETE_APPLICATIONS,
    NARROW_PROJECTS,
    DELETE_REPOSITORIES_AND_CLUSTERS,
    DELETE_PROJECTS,
    DELETE_CREDENTIAL_TEMPLATES,
    DELETE_TRUST;

    @SuppressWarnings("EnumOrdinal") // The order of the constants is what this type is for.
    public Write write(Subject subject, Runnable action) {
        return new Write(ordinal(), subject, action);
    }
}
