package io.jenkins.plugins.gitopsapply.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.InputLimit;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import javax.net.SocketFactory;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.X509TrustManager;
import okhttp3.Authenticator;
import okhttp3.Call;
import okhttp3.ConnectionPool;
import okhttp3.ConnectionSpec;
import okhttp3.Dispatcher;
import okhttp3.Dns;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Protocol;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import okhttp3.ResponseBody;
import okhttp3.WebSocket;
import okhttp3.WebSocketListener;
import okio.BufferedSink;
import okio.BufferedSource;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Single requests to one endpoint, each within the deadline. All endpoints share one pool of connections. */
@Restricted(NoExternalUse.class)
public final class Http {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    private static final ConnectionPool POOL = new ConnectionPool(16, Threads.IDLE_SECONDS, TimeUnit.SECONDS);
    private static final Cache<Endpoint, OkHttpClient> CLIENTS = new Cache<>(Duration.ofMinutes(30));

    private final Endpoint endpoint;
    private final Deadline deadline;
    private final HttpUrl root;
    private final @Nullable HttpProxy proxy;
    private final OkHttpClient client;
    private final UnaryOperator<String> mask;
    private final String caArgument;

    public Http(Endpoint endpoint, Deadline deadline) {
        this(endpoint, deadline, null);
    }

    /** @param tunnel makes the sockets, in place of the network; equal tunnels share connections */
    public Http(Endpoint endpoint, Deadline deadline, @Nullable SocketFactory tunnel) {
        this.endpoint = endpoint;
        this.mask = UnaryOperator.identity();
        this.caArgument = "caCertificate";
        this.deadline = deadline;
        this.root = HttpUrl.get(endpoint.url());
        HttpProxy configured = endpoint.proxy();
        this.proxy = configured != null && configured.serves(root.host()) ? configured : null;
        OkHttpClient direct = CLIENTS.get(endpoint, this::newClient);
        this.client = tunnel == null
                ? direct
                : direct.newBuilder()
                        .socketFactory(tunnel)
                        .dns(new TunnelDns(tunnel))
                        .build();
    }

    private Http(Http other, UnaryOperator<String> mask, String caArgument) {
        this.caArgument = caArgument;
        this.endpoint = other.endpoint;
        this.mask = mask;
        this.deadline = other.deadline;
        this.root = other.root;
        this.proxy = other.proxy;
        this.client = other.client;
    }

    /** For an API whose paths hold names from users' manifests, which the log must not show where they are secret. */
    public Http masking(UnaryOperator<String> secrets) {
        return new Http(this, secrets, caArgument);
    }

    /** For an endpoint whose CA certificate is given by another argument than {@code caCertificate}. */
    public Http withCaArgument(String name) {
        return new Http(this, mask, name);
    }

    /** Initialises OkHttp, which the first request would otherwise wait for. */
    public static void load() {
        new OkHttpClient.Builder()
                .connectionSpecs(List.of(ConnectionSpec.CLEARTEXT))
                .build();
    }

    /** Closes the connections that are kept for later requests, and with them their tunnels. */
    public static void closeIdleConnections() {
        POOL.evictAll();
    }

    private OkHttpClient newClient() {
        var builder = new OkHttpClient.Builder()
                .connectionPool(POOL)
                // With HTTP/2, a retry would go down the same stalled connection.
                .protocols(List.of(Protocol.HTTP_1_1))
                // A redirect could carry credentials to another host.
                .followRedirects(false)
                .connectTimeout(CONNECT_TIMEOUT)
                .readTimeout(Duration.ZERO)
                .writeTimeout(Duration.ZERO)
                .proxy(proxy == null ? Proxy.NO_PROXY : proxy.address())
                .proxyAuthenticator(proxyAuthenticator());
        if (!root.isHttps()) {
            // Spares loading the JVM's trusted certificates.
            return builder.connectionSpecs(List.of(ConnectionSpec.CLEARTEXT)).build();
        }
        X509TrustManager trust = endpoint.tls().trustManager();
        SSLSocketFactory sockets = endpoint.tls().context(trust).getSocketFactory();
        String serverName = endpoint.tls().serverName();
        builder.sslSocketFactory(serverName == null ? sockets : new NamedServerSockets(sockets, serverName), trust);
        if (endpoint.tls().insecure()) {
            builder.hostnameVerifier((host, session) -> true);
        } else if (serverName != null) {
            HostnameVerifier usual = builder.build().hostnameVerifier();
            builder.hostnameVerifier((host, session) -> usual.verify(serverName, session));
        }
        return builder.build();
    }

    private Authenticator proxyAuthenticator() {
        Optional<String> authorization = proxyAuthorization();
        return (route, response) -> authorization
                .filter(value -> response.request().header("Proxy-Authorization") == null)
                .map(value -> response.request()
                        .newBuilder()
                        .header("Proxy-Authorization", value)
                        .build())
                .orElse(null);
    }

    private Optional<String> proxyAuthorization() {
        return proxy == null ? Optional.empty() : proxy.authorization();
    }

    /** The URL of a path below the root. Each segment is escaped, so a name can never become a path. */
    public HttpUrl.Builder url(String... segments) {
        HttpUrl.Builder url = root.newBuilder();
        for (String segment : segments) {
            url.addEncodedPathSegment(URLEncoder.encode(segment, UTF_8).replace("+", "%20"));
        }
        return url;
    }

    /** A body that OkHttp will not send twice on its own, with exactly this content type. */
    public static RequestBody body(String contentType, String text) {
        return body(contentType, text.getBytes(UTF_8));
    }

    public static RequestBody body(String contentType, byte[] bytes) {
        return new OneShotBody(MediaType.get(contentType), bytes.clone());
    }

    /**
     * Sends the request once. Any answer is returned, whatever its status.
     *
     * @throws Failure with a diagnosis, if there is no whole answer within {@code patience}
     */
    public HttpReply send(Request.Builder builder, Duration patience) {
        return send(
                builder,
                patience,
                InputLimit.ANSWER,
                () -> new Failure(
                        endpoint.url() + " sent an answer of over " + InputLimit.ANSWER + ".",
                        "Check that the address is right, or work on fewer objects at a time."));
    }

    /** The same, with another limit on the answer's size. */
    public HttpReply send(Request.Builder builder, Duration patience, InputLimit limit, Supplier<Failure> tooLarge) {
        Request request = complete(builder);
        String what =
                request.method() + " " + request.url().newBuilder().query(null).build();
        Call call = client.newCall(request);
        RequestLog log = log(request);
        String outcome = "no answer";
        try {
            HttpReply reply = deadline.call("no answer to " + what, patience, () -> read(call, limit, tooLarge));
            outcome = String.valueOf(reply.status());
            return reply;
        } catch (TimeoutException e) {
            throw ConnectionDiagnosis.silence(what, patience);
        } catch (IOException e) {
            outcome = e.getClass().getSimpleName();
            throw diagnose(e);
        } finally {
            call.cancel();
            log.ended(outcome);
        }
    }

    private RequestLog log(Request request) {
        HttpUrl url = request.url();
        return new RequestLog(() -> mask.apply(request.method() + " " + url.scheme() + "://" + url.host() + ":"
                + url.port() + "/" + String.join("/", url.pathSegments())));
    }

    /**
     * Starts a request whose answer has no end, and passes on its lines from another thread. The caller must bound the wait.
     *
     * @param ended is run when no more will come, for whatever reason
     * @return what ends the request
     */
    public Runnable stream(Request.Builder builder, Consumer<String> lines, Runnable ended) {
        Request request = complete(builder);
        Call call = client.newCall(request);
        RequestLog log = log(request);
        Threads.workers().execute(() -> {
            try (Response response = call.execute();
                    ResponseBody body = requireNonNull(response.body());
                    BufferedSource source = body.source()) {
                log.ended(response.code() + ", streaming");
                while (response.isSuccessful() && !source.exhausted()) {
                    lines.accept(source.readUtf8LineStrict(InputLimit.ANSWER.most()));
                }
            } catch (IOException e) {
                call.cancel();
            } finally {
                ended.run();
            }
        });
        return call::cancel;
    }

    /** Starts to connect. The listener hears how that ends, and the caller must bound the wait. */
    public WebSocket openWebSocket(Request.Builder builder, WebSocketListener listener) {
        Request request = complete(builder);
        log(request).ended("opening a WebSocket");
        // OkHttp's own threads would keep the JVM alive.
        return client.newBuilder()
                .dispatcher(new Dispatcher(Threads.workers()))
                .build()
                .newWebSocket(request, listener);
    }

    public Failure diagnose(IOException e) {
        String serverName = endpoint.tls().serverName();
        Failure failure = serverName != null && e instanceof SSLPeerUnverifiedException
                ? ConnectionDiagnosis.wrongName(root, serverName)
                : ConnectionDiagnosis.of(e, root, proxy, caArgument);
        return failure.causedBy(e);
    }

    private Request complete(Request.Builder builder) {
        builder.header("User-Agent", "gitops-apply");
        endpoint.headers().forEach(builder::header);
        endpoint.listHeaders().forEach((name, values) -> values.forEach(value -> builder.addHeader(name, value)));
        if (!root.isHttps()) {
            proxyAuthorization().ifPresent(value -> builder.header("Proxy-Authorization", value));
        }
        return builder.build();
    }

    private HttpReply read(Call call, InputLimit limit, Supplier<Failure> tooLarge) throws IOException {
        try (Response response = call.execute();
                ResponseBody body = requireNonNull(response.body());
                BufferedSource source = body.source()) {
            if (source.request(limit.most() + 1L)) {
                throw tooLarge.get();
            }
            return new HttpReply(response.code(), response.headers(), source.readByteString());
        }
    }

    /** A tunnel needs no address. OkHttp pools connections by resolver, so this also keeps tunnels apart. */
    private record TunnelDns(SocketFactory tunnel) implements Dns {
        @Override
        public List<InetAddress> lookup(String host) {
            return List.of(InetAddress.getLoopbackAddress());
        }
    }

    private static final class OneShotBody extends RequestBody {
        private final MediaType type;
        private final byte[] bytes;

        OneShotBody(MediaType type, byte[] bytes) {
            this.type = type;
            this.bytes = bytes;
        }

        @Override
        public MediaType contentType() {
            return type;
        }

        @Override
        public long contentLength() {
            return bytes.length;
        }

        @Override
        public boolean isOneShot() {
            return true;
        }

        @Override
        public void writeTo(BufferedSink sink) throws IOException {
            sink.write(bytes);
        }
    }
}
