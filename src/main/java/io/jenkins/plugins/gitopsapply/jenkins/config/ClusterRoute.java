package io.jenkins.plugins.gitopsapply.jenkins.config;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.cloudbees.plugins.credentials.common.StandardCredentials;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.argocd.client.Installation;
import io.jenkins.plugins.gitopsapply.jenkins.CredentialSource;
import io.jenkins.plugins.gitopsapply.jenkins.Network;
import io.jenkins.plugins.gitopsapply.kube.Kubeconfig;
import io.jenkins.plugins.gitopsapply.kube.Machine;
import io.jenkins.plugins.gitopsapply.manifest.Text;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.jenkinsci.plugins.plaincredentials.FileCredentials;
import org.jenkinsci.plugins.plaincredentials.StringCredentials;
import org.jspecify.annotations.Nullable;

/** Turns the settings of a server that is reached through the Kubernetes API into plain values. */
record ClusterRoute(ArgoCdServer server) {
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
    Installation installation(CredentialSource credentials, @Nullable Machine machine) {
        var kubeconfig = new Kubeconfig(
                List.of(read(credentials, requireNonNull(server.getKubeconfigCredentialsId()))),
                server.getKubeContext(),
                machine,
                Network.proxy());
        return new Installation(
                kubeconfig,
                server.getPortForwardNamespace(),
                requireNonNullElse(server.getServerName(), Installation.DEFAULT_SERVER_NAME));
    }

    private static Text read(CredentialSource credentials, String id) {
        StandardCredentials found =
                credentials.require(id, "", "a Secret file or Secret text", ArgoCdServer.KUBECONFIG_TYPES);
        if (found instanceof StringCredentials text) {
            return Text.of("kubeconfig", text.getSecret().getPlainText());
        }
        try (InputStream content = ((FileCredentials) found).getContent()) {
            return Text.decode("kubeconfig", content.readAllBytes());
        } catch (IOException e) {
            throw new Failure(
                    "The credential \"" + id + "\" cannot be read: " + e.getMessage(), "Upload its file again.");
        }
    }
}
