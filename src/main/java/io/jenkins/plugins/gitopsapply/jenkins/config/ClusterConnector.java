package io.jenkins.plugins.gitopsapply.jenkins.config;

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
    /** Whether the settings ask for a port-forward or core mode. Half of such settings is refused. */
    boolean asked() {
        boolean asked = server.isCore() || server.isPortForward() || server.getPortForwardNamespace() != null;
        if (server.isCore() && server.isPortForward()) {
            throw new Failure("core uses no API server, but portForward leads to one.", "Set one of them.");
        }
        if (asked != (server.getKubeconfigCredentialsId() != null)) {
            throw new Failure(
                    "kubeconfigCredentialsId goes together with portForward or core.", "Set both, or neither.");
        }
        return asked;
    }

    /** @param machine null on the controller, where a kubeconfig may not use files or programs */
    ArgoCdInstallation installation(CredentialSource credentials, @Nullable LocalAccess machine) {
        var kubeconfig = new Kubeconfig(
                List.of(InputText.of(
                        "kubeconfig", credentials.text(requireNonNull(server.getKubeconfigCredentialsId())))),
                server.getKubeContext(),
                machine,
                NetworkSettings.proxy());
        return new ArgoCdInstallation(
                kubeconfig,
                server.getPortForwardNamespace(),
                requireNonNullElse(server.getServerName(), ArgoCdInstallation.DEFAULT_SERVER_NAME));
    }
}
