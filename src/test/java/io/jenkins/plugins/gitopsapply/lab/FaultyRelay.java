package io.jenkins.plugins.gitopsapply.lab;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.jenkins.plugins.gitopsapply.net.Http;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import okhttp3.Call;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.Response;

/** A proxy between the engine and the real Argo CD, which records each request and injects faults. */
public final class FaultyRelay implements Closeable {
    private static final OkHttpClient CLIENT = new OkHttpClient.Builder()
            .proxy(Proxy.NO_PROXY)
            .readTimeout(Duration.ofMinutes(1))
            .build();

    private final String argocd = Lab.setting("ARGOCD");
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Queue<Call> calls = new ConcurrentLinkedQueue<>();
    private final Queue<String> requests = new ConcurrentLinkedQueue<>();
    private final Map<String, HttpHandler> faults = new ConcurrentHashMap<>();
    private volatile HttpHandler usual = this::pass;

    public FaultyRelay() throws IOException {
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            String line =
                    exchange.getRequestMethod() + " " + exchange.getRequestURI().getRawPath();
            requests.add(line);
            requireNonNullElse(faults.remove(line), usual).handle(exchange);
            exchange.close();
        });
        server.start();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** Such as {@code GET /api/version}, without the query. */
    public List<String> requests() {
        return List.copyOf(requests);
    }

    /** The next such request is carried out, but its response is cut short. */
    public void dropAnswerTo(String request) {
        faults.put(request, exchange -> {
            try (Response response = forward(exchange)) {
                exchange.sendResponseHeaders(response.code(), 200);
            }
            exchange.getResponseBody().write('{');
            exchange.getResponseBody().flush();
            throw new IOException("The server closes the connection of a handler that fails.");
        });
    }

    public void editAnswerTo(String request, UnaryOperator<String> edit) {
        faults.put(request, exchange -> {
            try (Response response = forward(exchange)) {
                send(exchange, 200, edit.apply(requireNonNull(response.body()).string()));
            }
        });
    }

    /** The next such request gets this status, and does not reach Argo CD. */
    public void answer(String request, int status) {
        answer(request, status, "");
    }

    public void answer(String request, int status, String body) {
        faults.put(request, exchange -> send(exchange, status, body));
    }

    /** For as long as the condition holds, every request gets this status, and does not reach Argo CD. */
    public void answerAllWhile(BooleanSupplier down, int status) {
        usual = exchange -> {
            if (down.getAsBoolean()) {
                send(exchange, status, "");
            } else {
                pass(exchange);
            }
        };
    }

    /** Every such request from now on gets this status. */
    public void keepAnswering(String request, int status, String body) {
        faults.put(request, exchange -> {
            keepAnswering(request, status, body);
            send(exchange, status, body);
        });
    }

    /** Something happens just before the next such request reaches Argo CD. */
    public void before(String request, Runnable action) {
        faults.put(request, exchange -> {
            action.run();
            pass(exchange);
        });
    }

    /** Something happens after Argo CD has carried out the next such request, and before its answer is passed on. */
    public void after(String request, Runnable action) {
        editAnswerTo(request, answer -> {
            action.run();
            return answer;
        });
    }

    /** Passes each piece on as it comes, since the answer to a watch never ends. */
    private void pass(HttpExchange exchange) throws IOException {
        try (Response response = forward(exchange)) {
            exchange.sendResponseHeaders(response.code(), 0);
            InputStream in = requireNonNull(response.body()).byteStream();
            OutputStream out = exchange.getResponseBody();
            byte[] buffer = new byte[1 << 16];
            for (int length = in.read(buffer); length >= 0; length = in.read(buffer)) {
                out.write(buffer, 0, length);
                out.flush();
            }
        }
    }

    private Response forward(HttpExchange exchange) throws IOException {
        String method = exchange.getRequestMethod();
        byte[] body = exchange.getRequestBody().readAllBytes();
        var request = new Request.Builder()
                .url(argocd + exchange.getRequestURI())
                .method(
                        method,
                        method.equals("GET")
                                ? null
                                : Http.body(exchange.getRequestHeaders().getFirst("Content-Type"), body));
        Optional.ofNullable(exchange.getRequestHeaders().getFirst("Authorization"))
                .ifPresent(value -> request.header("Authorization", value));
        Call call = CLIENT.newCall(request.build());
        calls.add(call);
        return call.execute();
    }

    private static void send(HttpExchange exchange, int status, String body) throws IOException {
        exchange.getRequestBody().readAllBytes();
        exchange.sendResponseHeaders(status, 0);
        exchange.getResponseBody().write(body.getBytes(UTF_8));
    }

    @Override
    public void close() throws IOException {
        server.stop(0);
        calls.forEach(Call::cancel);
        threads.shutdownNow();
    }
}
