package io.jenkins.plugins.gitopsapply.kube;

import io.jenkins.plugins.gitopsapply.net.Endpoint;

/**
 * A cluster's address and login.
 *
 * @param endpoint without credentials
 * @param namespace the one to use where none is named
 */
public record KubeConnection(Endpoint endpoint, String namespace, KubeLogin login) {}
