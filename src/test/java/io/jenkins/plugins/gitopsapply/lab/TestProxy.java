package io.jenkins.plugins.gitopsapply.lab;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jenkins.plugins.gitopsapply.net.Threads;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import okhttp3.Credentials;

/** An HTTP proxy that wants a login, and only ever tunnels to loopback. */
public final class TestProxy implements Closeable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final String authorization;
    private final AtomicInteger tunnels = new AtomicInteger();

    public TestProxy(String username, String password) throws IOException {
        authorization = "Proxy-Authorization: " + Credentials.basic(username, password);
        background(() -> {
            while (true) {
                Socket client = listener.accept();
                background(() -> serve(client));
            }
        });
    }

    public int port() {
        return listener.getLocalPort();
    }

    public int tunnels() {
        return tunnels.get();
    }

    private void serve(Socket client) throws IOException {
        try (client) {
            // Nothing follows the head until it is answered, so buffering loses nothing.
            List<String> head = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8))
                    .lines()
                    .takeWhile(line -> !line.isEmpty())
                    .toList();
            if (!head.contains(authorization)) {
                client.getOutputStream()
                        .write(
                                "HTTP/1.1 407 Log in\r\nProxy-Authenticate: Basic realm=\"test\"\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
                                        .getBytes(UTF_8));
                return;
            }
            try (var server = new Socket(
                    InetAddress.getLoopbackAddress(),
                    Integer.parseInt(head.get(0).replaceAll(".*:(\\d+) .*", "$1")))) {
                tunnels.incrementAndGet();
                client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(UTF_8));
                background(() -> client.getInputStream().transferTo(server.getOutputStream()));
                server.getInputStream().transferTo(client.getOutputStream());
            }
        }
    }

    private interface Task {
        void run() throws IOException;
    }

    private static void background(Task work) {
        Threads.workers().execute(() -> {
            try {
                work.run();
            } catch (IOException | UncheckedIOException e) {
                // A closed socket is how each of these tasks ends.
            }
        });
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
