package io.jenkins.plugins.gitopsapply.lab;

import static java.util.Objects.requireNonNull;

import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Endpoint;
import io.jenkins.plugins.gitopsapply.net.Http;
import io.jenkins.plugins.gitopsapply.net.Reply;
import io.jenkins.plugins.gitopsapply.net.Tls;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import okhttp3.Request;
import okhttp3.mockwebserver.Dispatcher;
import okhttp3.mockwebserver.MockResponse;
import okhttp3.mockwebserver.MockWebServer;
import okhttp3.mockwebserver.RecordedRequest;
import okhttp3.mockwebserver.SocketPolicy;

/** Stands between the engine and the real Argo CD, notes each request, and adds the faults that it is told to. */
public final class FaultyRelay implements Closeable {
    private final MockWebServer server = new MockWebServer();
    private final Endpoint argocd = new Endpoint(Lab.setting("ARGOCD"), Tls.DEFAULT, Map.of(), null);
    private final Queue<String> requests = new ConcurrentLinkedQueue<>();
    private final Map<String, Function<Supplier<MockResponse>, MockResponse>> faults = new ConcurrentHashMap<>();

    public FaultyRelay() throws IOException {
        server.setDispatcher(new Dispatcher() {
            @Override
            public MockResponse dispatch(RecordedRequest request) {
                String line = request.getMethod() + " "
                        + requireNonNull(request.getRequestUrl()).encodedPath();
                requests.add(line);
                var fault = faults.remove(line);
                return fault == null ? forward(request) : fault.apply(() -> forward(request));
            }
        });
        server.start(InetAddress.getLoopbackAddress(), 0);
    }

    public String url() {
        return "http://127.0.0.1:" + server.getPort();
    }

    /** Such as {@code GET /api/version}, without the query. */
    public List<String> requests() {
        return List.copyOf(requests);
    }

    /** The next such request is carried out, but its answer breaks off. */
    public void dropAnswerTo(String request) {
        faults.put(
                request,
                forward -> forward.get()
                        .setBody("{}".repeat(100))
                        .setSocketPolicy(SocketPolicy.DISCONNECT_DURING_RESPONSE_BODY));
    }

    public void editAnswerTo(String request, UnaryOperator<String> edit) {
        faults.put(
                request,
                forward -> new MockResponse()
                        .setBody(edit.apply(
                                requireNonNull(forward.get().getBody()).readUtf8())));
    }

    /** The next such request gets this status, and does not reach Argo CD. */
    public void answer(String request, int status) {
        answer(request, status, "");
    }

    public void answer(String request, int status, String body) {
        faults.put(
                request, forward -> new MockResponse().setResponseCode(status).setBody(body));
    }

    /** Something happens just before the next such request reaches Argo CD. */
    public void before(String request, Runnable action) {
        faults.put(request, forward -> {
            action.run();
            return forward.get();
        });
    }

    private MockResponse forward(RecordedRequest request) {
        String method = requireNonNull(request.getMethod());
        var builder = new Request.Builder()
                .url(argocd.url() + request.getPath())
                .method(
                        method,
                        method.equals("GET")
                                ? null
                                : Http.body(
                                        "application/json", request.getBody().readUtf8()));
        Optional.ofNullable(request.getHeader("Authorization"))
                .ifPresent(value -> builder.header("Authorization", value));
        Duration patience = Duration.ofMinutes(1);
        Reply reply = new Http(argocd, Deadline.after(patience)).send(builder, patience);
        return new MockResponse().setResponseCode(reply.status()).setBody(reply.text());
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
