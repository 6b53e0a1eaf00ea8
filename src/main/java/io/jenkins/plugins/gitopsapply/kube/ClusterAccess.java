package io.jenkins.plugins.gitopsapply.kube;

import java.io.Serializable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** How to reach a cluster, as plain values that can be sent to an agent. It contains credentials, so it is never stored. */
@Restricted(NoExternalUse.class)
public sealed interface ClusterAccess extends Serializable permits Kubeconfig, InCluster {
    /** Finds the server and the way to log in. It contacts no server and starts no program. */
    KubeConnection connection();
}
