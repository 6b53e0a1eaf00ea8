package io.jenkins.plugins.gitopsapply.git;

import io.jenkins.plugins.gitopsapply.git.transport.RemoteRef;
import java.util.Optional;
import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.Repository;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * What a revision, as Argo CD or Flux was given it, names in a repository.
 *
 * @param name without {@code refs/heads/} or {@code refs/tags/}; for {@code HEAD}, the default branch's
 * @param id the object that the ref pointed at; empty where the revision is no ref
 */
@Restricted(NoExternalUse.class)
public record ResolvedRevision(RefKind kind, String name, Optional<String> id) {
    public enum RefKind {
        BRANCH,
        TAG,
        /** A full or shortened commit id. It is not checked that the commit exists. */
        COMMIT,
        MISSING
    }

    static ResolvedRevision ofRef(RemoteRef found) {
        String ref = found.name();
        RefKind other = ref.startsWith(Constants.R_TAGS) ? RefKind.TAG : RefKind.MISSING;
        return new ResolvedRevision(
                ref.startsWith(Constants.R_HEADS) ? RefKind.BRANCH : other,
                Repository.shortenRefName(ref),
                Optional.of(found.id().name()));
    }

    static ResolvedRevision ofUnlisted(String name) {
        return new ResolvedRevision(
                name.matches("\\p{XDigit}{7,40}") ? RefKind.COMMIT : RefKind.MISSING, name, Optional.empty());
    }

    public boolean isBranch() {
        return kind == RefKind.BRANCH;
    }
}
