package io.jenkins.plugins.gitopsapply.cli.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.net.Tls;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Relays connections to one real server, and applies a {@link FaultInjector}. It takes HTTP in the clear, so that it can
 * tell the requests apart. In SSH, a request is whatever the client sends once the server has spoken.
 */
final class FaultProxy implements Closeable {
    static final String SSH = "ssh";
    private static final Pattern LENGTH = Pattern.compile("(?im)^Content-Length: (\\d+)");
    private static final Duration DRIP = Duration.ofMillis(200);

    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final Set<Link> links = ConcurrentHashMap.newKeySet();
    private final String name;
    private final URI server;
    private final FaultInjector injector;

    FaultProxy(String name, String url, FaultInjector injector) throws IOException {
        this.name = name;
        this.server = URI.create(url);
        this.injector = injector;
        inBackground(() -> {
            while (!listener.isClosed()) {
                var link = new Link(listener.accept(), dial());
                links.add(link);
                inBackground(link::relayRequests);
                inBackground(link::relayAnswers);
            }
        });
    }

    String address() {
        return "127.0.0.1:" + listener.getLocalPort();
    }

    /** Whether the client has closed every connection that it opened. */
    boolean deserted() {
        return links.isEmpty();
    }

    private Socket dial() throws IOException {
        var tls = new Tls(Lab.certificate(), false, null, null);
        SocketFactory sockets = server.getScheme().equals("https")
                ? tls.context(tls.trustManager()).getSocketFactory()
                : SocketFactory.getDefault();
        Socket socket = sockets.createSocket(InetAddress.getLoopbackAddress(), server.getPort());
        socket.setTcpNoDelay(true);
        return socket;
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private static void inBackground(Relaying work) {
        var thread = new Thread(
                () -> {
                    try {
                        work.run();
                    } catch (IOException e) {
                        // One of the two sides has gone, which ends the relaying.
                    }
                },
                "Fault proxy");
        thread.setDaemon(true);
        thread.start();
    }

    private interface Relaying {
        void run() throws IOException;
    }

    private final class Link {
        private final Socket client;
        private final Socket upstream;
        private volatile boolean clientsTurn = true;
        private volatile @Nullable Fault fault;

        Link(Socket client, Socket upstream) throws IOException {
            this.client = client;
            this.upstream = upstream;
            client.setTcpNoDelay(true);
        }

        void relayRequests() throws IOException {
            try (client;
                    upstream) {
                var in = new BufferedInputStream(client.getInputStream());
                for (byte[] request = next(in); request.length > 0; request = next(in)) {
                    Fault now = fault;
                    Optional<String> status = now == null ? Optional.empty() : now.status();
                    if (status.isPresent()) {
                        String answer =
                                "HTTP/1.1 %s Fault\r\nRetry-After: 1\r\nContent-Length: 0\r\nConnection: close\r\n\r\n";
                        client.getOutputStream()
                                .write(answer.replace("%s", status.get()).getBytes(UTF_8));
                    }
                    if (status.isPresent() || now == Fault.DROP_BEFORE) {
                        return;
                    }
                    upstream.getOutputStream().write(request);
                }
            } finally {
                links.remove(this);
            }
        }

        /** Reads a request, and learns whether it is to be injected. Empty at the end of the stream. */
        private byte[] next(InputStream in) throws IOException {
            if (name.equals(SSH)) {
                byte[] some = some(in);
                if (clientsTurn && some.length > 0) {
                    clientsTurn = false;
                    meet("turn");
                }
                return some;
            }
            var head = new StringBuilder();
            while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
                int next = in.read();
                if (next < 0) {
                    return new byte[0];
                }
                head.append((char) next);
            }
            Matcher length = LENGTH.matcher(head);
            var request = new ByteArrayOutputStream();
            request.write(head.toString().getBytes(StandardCharsets.ISO_8859_1));
            request.write(in.readNBytes(length.find() ? Integer.parseInt(length.group(1)) : 0));
            meet(head.substring(0, head.indexOf(" HTTP/")));
            return request.toByteArray();
        }

        private void meet(String request) {
            injector.meet(name + " " + request).ifPresent(injected -> fault = injected);
        }

        void relayAnswers() throws IOException {
            InputStream in = upstream.getInputStream();
            OutputStream out = client.getOutputStream();
            for (byte[] answer = some(in); answer.length > 0; answer = some(in)) {
                clientsTurn = true;
                if (fault != null) {
                    injector.answered().complete(true);
                }
                if (fault == Fault.DROP_AFTER) {
                    break;
                } else if (fault == Fault.TRICKLE) {
                    for (byte one : answer) {
                        out.write(one);
                        LockSupport.parkNanos(DRIP.toNanos());
                    }
                } else if (fault == null) {
                    out.write(answer);
                }
            }
            if (fault == null || fault == Fault.DROP_AFTER) {
                client.shutdownOutput();
            }
        }

        private static byte[] some(InputStream in) throws IOException {
            var buffer = new byte[1 << 16];
            return Arrays.copyOf(buffer, Math.max(0, in.read(buffer)));
        }
    }
}
