package io.jenkins.plugins.gitopsapply.argocd.model;

import java.util.List;

/**
 * What the model wants of one object.
 *
 * @param version of a value that Argo CD shows
 * @param secret the version of a value that Argo CD hides, where the kind has one
 */
record Declaration(Declarer declarer, int version, int secret) {
    Declaration declaredBy(Declarer other) {
        return new Declaration(other, version, secret);
    }

    /** Whose manifests have an object. */
    enum Declarer {
        NOBODY,
        OWNER_A,
        OWNER_B,
        /** A set that deletes what it no longer generates. */
        DELETING_SET,
        /** A set that leaves its applications when it goes. */
        KEEPING_SET,
        /** The folder of a parent application. */
        PARENT;

        static final List<Declarer> OWNERS = List.of(OWNER_A, OWNER_B);

        Declarer otherOwner() {
            return this == OWNER_A ? OWNER_B : OWNER_A;
        }
    }
}
