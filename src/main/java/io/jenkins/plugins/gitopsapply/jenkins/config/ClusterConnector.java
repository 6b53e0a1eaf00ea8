package io.jenkins.plugins.gitopsapply.jenkins.config;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdInstallation;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialSource;
import io.jenkins.plugins.gitopsapply.jenkins.NetworkSettings;
import io.jenkins.plugins.gitopsapply.kube.Kubeconfig;
import io.jenkins.plugins.gitopsapply.kube.LocalAccess;
import io.jenkins.plugins.gitopsapply.manifest.InputText;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the settings of a server that is reached through the Kubernetes API into plain values. */
record ClusterConnector(ArgoCdServer server) {
    /** Whether the settings choose a port-forward or core mode. Incomplete settings are refused. */
    boolean isUsed() {
        boolean used = server.isCore() || server.isPortForward() || server.getPortForwardNamespace() != null;
        if (server.isCore() && server.isPortForward()) {
            throw Failure.invalid(
                    argument("core") + " and " + argument("portForward")
                            + " cannot be combined: core mode uses no API server.",
                    "Set only one of them.");
        }
        if (used && server.getKubeconfigCredentialsId() == null) {
            throw Failure.invalid(
                    argument(server.isCore() ? "core" : server.isPortForward() ? "portForward" : "portForwardNamespace")
                            + " needs " + argument("kubeconfigCredentialsId") + ".",
                    "Set it to a credential that holds a kubeconfig.");
        }
        if (!used && server.getKubeconfigCredentialsId() != null) {
            throw Failure.invalid(
                    argument("kubeconfigCredentialsId") + " is only used for a port-forward or core mode.",
                    "Set " + argument("portForward") + " too, or leave it out.");
        }
        return used;
    }

    /** @param local null on the controller, where a kubeconfig may not use files or programs */
    ArgoCdInstallation installation(CredentialSource credentials, @Nullable LocalAccess local) {
        var kubeconfig = new Kubeconfig(
                List.of(InputText.of(
                        "kubeconfig", credentials.text(requireNonNull(server.getKubeconfigCredentialsId())))),
                server.getKubeContext(),
                local,
                NetworkSettings.proxy());
        return new ArgoCdInstallation(
                kubeconfig,
                server.getPortForwardNamespace(),
                requireNonNullElse(server.getServerName(), ArgoCdInstallation.DEFAULT_SERVER_NAME));
    }
}
