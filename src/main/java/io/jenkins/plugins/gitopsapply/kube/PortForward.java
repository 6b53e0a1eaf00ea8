package io.jenkins.plugins.gitopsapply.kube;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Http;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import javax.net.SocketFactory;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Makes sockets that end at a Pod's port, as {@code kubectl port-forward} does, but with no local listener that others
 * on the machine could use. Each socket picks a Pod anew, so a restarted one is found.
 */
@Restricted(NoExternalUse.class)
public final class PortForward extends SocketFactory {
    private final Target target;
    private final Kubernetes kubernetes;
    private final Deadline deadline;

    /** @param selector the labels of the Pods, of which any that is ready will do */
    public record Target(ClusterAccess access, String namespace, String selector, int port) {}

    public PortForward(Target target, Kubernetes kubernetes, Deadline deadline) {
        this.target = target;
        this.kubernetes = kubernetes;
        this.deadline = deadline;
    }

    /** The address that the socket is then told to connect to is ignored. */
    @Override
    public Socket createSocket() {
        return new ForwardedSocket(this::open);
    }

    private PortStream open() {
        ApiResource pods = ApiResource.of("v1", "pods").in(target.namespace());
        String pod = readyPod(pods);
        var http = new Http(kubernetes.endpoint(), deadline);
        HttpUrl url = http.url(pods.path(pod, "portforward"))
                .addQueryParameter("ports", Integer.toString(target.port()))
                .build();
        return PortStream.open(
                http,
                url,
                deadline,
                refusal -> KubernetesError.of(
                        kubernetes.server(), "forward a port of the Pod " + target.namespace() + "/" + pod, refusal));
    }

    private String readyPod(ApiResource pods) {
        List<ObjectNode> found = kubernetes.list(pods, target.selector());
        String which = " with the label " + target.selector() + " in the namespace \"" + target.namespace() + "\"";
        return found.stream()
                .filter(PortForward::ready)
                .map(pod -> Json.text(pod, "/metadata/name"))
                .findFirst()
                .orElseThrow(() -> found.isEmpty()
                        ? new TransientFailure(
                                "There is no Pod" + which + ".",
                                "Check the namespace and the name, and that it is installed there.")
                        : new TransientFailure(
                                "No Pod" + which + " is ready.", "Find out why with kubectl describe pods."));
    }

    private static boolean ready(JsonNode pod) {
        return !Metadata.terminating(pod) && Conditions.holds(pod, "Ready");
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        Socket socket = createSocket();
        socket.connect(InetSocketAddress.createUnresolved(host, port));
        return socket;
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress localHost, int localPort) throws IOException {
        return createSocket(host, port);
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
        return createSocket(host.getHostAddress(), port);
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) throws IOException {
        return createSocket(host, port);
    }

    /** Equal ones may use each other's open sockets. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof PortForward forward && target.equals(forward.target);
    }

    @Override
    public int hashCode() {
        return target.hashCode();
    }
}
