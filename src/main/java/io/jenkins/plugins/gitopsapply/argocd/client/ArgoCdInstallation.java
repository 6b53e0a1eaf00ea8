package io.jenkins.plugins.gitopsapply.argocd.client;

import static java.util.Objects.requireNonNullElse;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.kube.ClusterAccess;
import io.jenkins.plugins.gitopsapply.kube.Kubernetes;
import io.jenkins.plugins.gitopsapply.kube.Metadata;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Where an Argo CD is installed, for one that is reached through the Kubernetes API.
 *
 * @param namespace null for that of the kubeconfig's context
 * @param serverName the {@code app.kubernetes.io/name} label of the API server's Pods
 */
@Restricted(NoExternalUse.class)
public record ArgoCdInstallation(
        ClusterAccess access, @Nullable String namespace, String serverName) implements Serializable {
    public static final String DEFAULT_SERVER_NAME = "argocd-server";

    public ArgoCdInstallation {
        for (String name : List.of(requireNonNullElse(namespace, serverName), serverName)) {
            if (!name.matches(Metadata.DNS_LABEL)) {
                throw Failure.invalid(
                        "\"" + name + "\" cannot be the name of Argo CD's namespace or server.",
                        "Use lower-case letters, digits and hyphens.");
            }
        }
    }

    public Kubernetes open(RunContext context) {
        return new Kubernetes(access, context.deadline(), context.secrets());
    }

    public String namespace(Kubernetes kubernetes) {
        return requireNonNullElse(namespace, kubernetes.namespace());
    }

    /** Names this Argo CD in reports and digests. */
    public String url(Kubernetes kubernetes) {
        return kubernetes.server() + "/api/v1/namespaces/" + namespace(kubernetes);
    }
}
