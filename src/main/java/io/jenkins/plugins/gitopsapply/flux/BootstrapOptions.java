package io.jenkins.plugins.gitopsapply.flux;

import java.io.Serializable;

/**
 * How far a run goes.
 *
 * @param adopt whether to take over a Flux that syncs from elsewhere, or that Helm installed
 * @param deleteUserObjects whether objects that bootstrap did not create may go with their definition or namespace
 */
public record BootstrapOptions(
        boolean waits, boolean adopt, boolean keepNamespace, boolean keepGitFiles, boolean deleteUserObjects)
        implements Serializable {
    public static final String DELETE_USER_OBJECTS = "deleteUserObjects (--delete-user-objects)";
}
