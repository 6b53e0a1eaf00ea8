package io.jenkins.plugins.gitopsapply.git;

import org.eclipse.jgit.lib.Constants;
import org.eclipse.jgit.lib.Repository;

/**
 * What a revision, as Argo CD or Flux was given it, names in a repository.
 *
 * @param name without {@code refs/heads/} or {@code refs/tags/}; for {@code HEAD}, the default branch's
 */
public record ResolvedRevision(RefKind kind, String name) {
    public enum RefKind {
        BRANCH,
        TAG,
        /** A full or shortened commit id. It is not checked that the commit exists. */
        COMMIT,
        MISSING
    }

    static ResolvedRevision ofRef(String ref) {
        RefKind other = ref.startsWith(Constants.R_TAGS) ? RefKind.TAG : RefKind.MISSING;
        return new ResolvedRevision(
                ref.startsWith(Constants.R_HEADS) ? RefKind.BRANCH : other, Repository.shortenRefName(ref));
    }

    static ResolvedRevision ofUnlisted(String name) {
        return new ResolvedRevision(name.matches("\\p{XDigit}{7,40}") ? RefKind.COMMIT : RefKind.MISSING, name);
    }

    public boolean isBranch() {
        return kind == RefKind.BRANCH;
    }
}
