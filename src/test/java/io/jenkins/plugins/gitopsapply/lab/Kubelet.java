package io.jenkins.plugins.gitopsapply.lab;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.jenkins.plugins.gitopsapply.net.Threads;
import io.jenkins.plugins.gitopsapply.net.Tls;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import okhttp3.HttpUrl;
import okhttp3.Protocol;
import okhttp3.Response;
import okhttp3.WebSocket;
import okhttp3.WebSocketListener;
import okhttp3.mockwebserver.Dispatcher;
import okhttp3.mockwebserver.MockResponse;
import okhttp3.mockwebserver.MockWebServer;
import okhttp3.mockwebserver.RecordedRequest;
import okio.Buffer;
import okio.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * Simulates what a port-forward and a container's log need of a node. The real API server checks the request and passes it
 * to here. A port-forward then goes to a loopback port as if that were the Pod's.
 */
public final class Kubelet implements Closeable {
    private static final String READY = "status: {phase: Running, conditions: [{type: Ready, status: '%s'}]}";

    private final MockWebServer server = new MockWebServer();
    private final String namespace = Cluster.newNamespace("node");
    private final Map<String, Integer> ports = new ConcurrentHashMap<>();
    private final Map<List<String>, String> logs = new ConcurrentHashMap<>();
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();

    public Kubelet() throws IOException {
        var tls = new Tls(null, true, Lab.certificate(), Lab.read("tls.key"));
        server.useHttps(tls.context(tls.trustManager()).getSocketFactory(), false);
        server.setProtocols(List.of(Protocol.HTTP_1_1));
        server.setDispatcher(new Dispatcher() {
            @Override
            public MockResponse dispatch(RecordedRequest request) {
                HttpUrl url = requireNonNull(request.getRequestUrl());
                if (url.pathSegments().get(0).equals("containerLogs")) {
                    return containerLog(url);
                }
                Integer port = ports.get(url.pathSegments().get(2));
                return port == null || !"8080".equals(url.queryParameter("port"))
                        ? new MockResponse().setResponseCode(404)
                        : new MockResponse()
                                .setHeader("Sec-WebSocket-Protocol", "v4.channel.k8s.io")
                                .withWebSocketUpgrade(new Forward(port));
            }
        });
        server.start(InetAddress.getLoopbackAddress(), 0);
        Cluster.create("nodes", "", """
                {apiVersion: v1, kind: Node, metadata: {name: %s}, status: {addresses: [{type: InternalIP, address: 127.0.0.1}],
                  daemonEndpoints: {kubeletEndpoint: {Port: %d}}}}
                """.formatted(namespace, server.getPort()));
    }

    /** Of its Pods. */
    public String namespace() {
        return namespace;
    }

    /** For the {@code nodeName} of a Pod in any namespace. */
    public String node() {
        return namespace;
    }

    /** @param previous whether it is the log from before the container's last restart */
    public void log(String podNamespace, String pod, String container, boolean previous, String text) {
        logs.put(List.of(podNamespace, pod, container, String.valueOf(previous)), text);
    }

    private MockResponse containerLog(HttpUrl url) {
        List<String> path = url.pathSegments();
        String text = logs.get(List.of(
                path.get(1), path.get(2), path.get(3), String.valueOf("true".equals(url.queryParameter("previous")))));
        if (text == null) {
            return new MockResponse()
                    .setResponseCode(400)
                    .setBody("container \"%s\" in pod \"%s\" is not available".formatted(path.get(3), path.get(2)));
        }
        long tail = Optional.ofNullable(url.queryParameter("tailLines"))
                .map(Long::valueOf)
                .orElse(Long.MAX_VALUE);
        String time = "true".equals(url.queryParameter("timestamps")) ? "2026-01-01T00:00:00.000000000Z " : "";
        return new MockResponse()
                .setBody(text.lines()
                        .skip(Math.max(0, text.lines().count() - tail))
                        .map(line -> time + line + "\n")
                        .collect(joining()));
    }

    /** Adds a ready Pod with argocd-server's label, whose port 8080 is the port of a URL of the lab's. */
    public void run(String pod, String url) {
        ports.put(pod, HttpUrl.get(url).port());
        Cluster.create("pods", namespace, """
                {apiVersion: v1, kind: Pod, metadata: {name: %s, labels: {app.kubernetes.io/name: argocd-server}},
                  spec: {nodeName: %s, containers: [{name: main, image: example}]}}
                """.formatted(pod, namespace));
        Cluster.patch("pods", namespace, pod + "/status", READY.formatted("True"));
    }

    /** The Pod is no longer ready, and all connections break. */
    public void crash(String pod) {
        ports.remove(pod);
        Cluster.patch("pods", namespace, pod + "/status", READY.formatted("False"));
        sockets.forEach(Kubelet::closeQuietly);
    }

    private static void closeQuietly(Socket socket) {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() throws IOException {
        sockets.forEach(Kubelet::closeQuietly);
        server.close();
    }

    private final class Forward extends WebSocketListener {
        private final Socket socket = new Socket();
        private final int port;

        Forward(int port) {
            this.port = port;
        }

        @Override
        public void onOpen(WebSocket client, Response response) {
            sockets.add(socket);
            for (int channel = 0; channel < 2; channel++) {
                client.send(new Buffer().writeByte(channel).writeShortLe(8080).readByteString());
            }
            try {
                socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
                Threads.workers().execute(() -> copy(client));
            } catch (IOException e) {
                client.send(new Buffer()
                        .writeByte(1)
                        .writeUtf8("error forwarding port 8080: connection refused")
                        .readByteString());
                client.close(1000, "");
            }
        }

        private void copy(WebSocket client) {
            byte[] bytes = new byte[32 << 10];
            try {
                for (int count; (count = socket.getInputStream().read(bytes)) > 0; ) {
                    client.send(new Buffer().writeByte(0).write(bytes, 0, count).readByteString());
                }
                client.close(1000, "");
            } catch (IOException e) {
                client.close(1011, "");
            }
        }

        @Override
        public void onMessage(WebSocket client, ByteString message) {
            try {
                message.substring(1).write(socket.getOutputStream());
            } catch (IOException e) {
                client.close(1011, "");
            }
        }

        @Override
        public void onFailure(WebSocket client, Throwable thrown, @Nullable Response response) {
            closeQuietly(socket);
        }
    }
}
