package io.jenkins.plugins.gitopsapply.kube;

import io.jenkins.plugins.gitopsapply.net.Endpoint;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * A cluster's address and login.
 *
 * @param endpoint without credentials
 * @param namespace the one to use where none is named
 */
@Restricted(NoExternalUse.class)
public record KubeConnection(Endpoint endpoint, String namespace, KubeLogin login) {}
