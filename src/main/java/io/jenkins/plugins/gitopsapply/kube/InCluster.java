package io.jenkins.plugins.gitopsapply.kube;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.net.Endpoint;
import io.jenkins.plugins.gitopsapply.net.Tls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The service account of the Pod that this program runs in.
 *
 * @param folder where the kubelet mounts the account's token
 */
@Restricted(NoExternalUse.class)
public record InCluster(String server, String folder) implements ClusterAccess {
    private static final String MOUNT = "/var/run/secrets/kubernetes.io/serviceaccount";

    /** Empty outside a Pod. */
    public static Optional<InCluster> detect(Map<String, String> environment) {
        String host = environment.getOrDefault("KUBERNETES_SERVICE_HOST", "");
        String port = environment.getOrDefault("KUBERNETES_SERVICE_PORT", "443");
        return host.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new InCluster("https://" + (host.contains(":") ? "[" + host + "]" : host) + ":" + port, MOUNT));
    }

    @Override
    public KubeConnection connection() {
        var endpoint = new Endpoint(server, new Tls(read("ca.crt"), false, null, null), Map.of(), null);
        // The kubelet replaces the token while the Pod runs.
        return new KubeConnection(
                endpoint, read("namespace").strip(), deadline -> KubeLogin.Identity.of(read("token"), null, null));
    }

    private String read(String name) {
        Path file = Path.of(folder, name);
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new Failure(
                            "The service account's file " + file + " cannot be read.",
                            "Set automountServiceAccountToken on the Pod, or use a kubeconfig.")
                    .causedBy(e);
        }
    }
}
