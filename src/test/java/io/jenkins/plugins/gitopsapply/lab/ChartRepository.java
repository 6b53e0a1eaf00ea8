package io.jenkins.plugins.gitopsapply.lab;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.util.concurrent.atomic.AtomicReference;
import okhttp3.Credentials;
import okhttp3.mockwebserver.Dispatcher;
import okhttp3.mockwebserver.MockResponse;
import okhttp3.mockwebserver.MockWebServer;
import okhttp3.mockwebserver.RecordedRequest;

/** An empty Helm repository that wants the user {@code ci} and a password, at any path. */
public final class ChartRepository implements Closeable {
    private final MockWebServer server = new MockWebServer();
    private final AtomicReference<String> password;

    public ChartRepository(String firstPassword) {
        password = new AtomicReference<>(firstPassword);
        server.setDispatcher(new Dispatcher() {
            @Override
            public MockResponse dispatch(RecordedRequest request) {
                String wanted = requireNonNull(password.get());
                return wanted.isEmpty() || Credentials.basic("ci", wanted).equals(request.getHeader("Authorization"))
                        ? new MockResponse().setBody("{apiVersion: v1, entries: {}}")
                        : new MockResponse().setResponseCode(401);
            }
        });
        try {
            server.start(InetAddress.getLoopbackAddress(), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A URL that no other test uses. */
    public String newUrl() {
        return "http://127.0.0.1:" + server.getPort() + "/" + Lab.unique("charts");
    }

    /** An empty one opens it to everyone. */
    public void require(String newPassword) {
        password.set(newPassword);
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
