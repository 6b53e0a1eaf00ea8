package io.jenkins.plugins.gitopsapply.git;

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

    public boolean isBranch() {
        return kind == RefKind.BRANCH;
    }
}
