package io.jenkins.plugins.gitopsapply.flux;

import java.io.Serializable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * What a run may change or delete, and whether it waits.
 *
 * @param adopt whether to take over a Flux that syncs from elsewhere, or that Helm installed
 * @param deleteUserObjects whether objects that bootstrap did not create may be deleted with their CRD or namespace
 */
@Restricted(NoExternalUse.class)
public record BootstrapOptions(
        boolean waits, boolean adopt, boolean keepNamespace, boolean keepGitFiles, boolean deleteUserObjects)
        implements Serializable {}
