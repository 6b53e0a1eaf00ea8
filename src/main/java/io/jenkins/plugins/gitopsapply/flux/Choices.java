package io.jenkins.plugins.gitopsapply.flux;

import java.io.Serializable;

/**
 * How far a run goes.
 *
 * @param adopt whether to take over a Flux that syncs from elsewhere, or that Helm installed
 */
public record Choices(boolean waits, boolean adopt, boolean keepNamespace, boolean keepGitFiles)
        implements Serializable {}
