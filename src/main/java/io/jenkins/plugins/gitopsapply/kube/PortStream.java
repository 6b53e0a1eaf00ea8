package io.jenkins.plugins.gitopsapply.kube;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.net.Deadline;
import io.jenkins.plugins.gitopsapply.net.Http;
import io.jenkins.plugins.gitopsapply.net.HttpReply;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import okhttp3.HttpUrl;
import okhttp3.Request;
import okhttp3.Response;
import okhttp3.WebSocket;
import okhttp3.WebSocketListener;
import okio.Buffer;
import okio.ByteString;
import org.jspecify.annotations.Nullable;

/**
 * One forwarded connection, in Kubernetes' WebSocket protocol: each message starts with the number of its channel, and
 * each channel with two bytes that repeat the port.
 */
final class PortStream extends WebSocketListener {
    private static final String PROTOCOL = "v4.channel.k8s.io";
    private static final int DATA = 0;
    private static final int PORT_BYTES = 2;
    private static final int NORMAL_CLOSURE = 1000;
    private static final long MAX_ERROR_BYTES = 1 << 16;

    private final CompletableFuture<WebSocket> opened = new CompletableFuture<>();
    private final Function<HttpReply, Failure> refused;
    private final Set<Byte> startedChannels = new HashSet<>();
    private final Buffer received = new Buffer();
    private boolean ended;
    private @Nullable String error;

    private PortStream(Function<HttpReply, Failure> refused) {
        this.refused = refused;
    }

    static PortStream open(Http http, HttpUrl url, Deadline deadline, Function<HttpReply, Failure> refused) {
        var stream = new PortStream(refused);
        WebSocket socket =
                http.openWebSocket(new Request.Builder().url(url).header("Sec-WebSocket-Protocol", PROTOCOL), stream);
        try {
            stream.opened.get(deadline.atMost(Duration.ofSeconds(30)).toMillis(), TimeUnit.MILLISECONDS);
            return stream;
        } catch (ExecutionException e) {
            throw e.getCause() instanceof Failure failure ? failure : http.diagnose(new IOException(e.getCause()));
        } catch (TimeoutException e) {
            socket.cancel();
            throw new TransientFailure(
                            "The port-forward request to " + url + " got no response.",
                            "Check that the API server can reach the Pod's node.")
                    .causedBy(e);
        } catch (InterruptedException e) {
            socket.cancel();
            throw Deadline.Aborted.keepingInterrupt();
        }
    }

    /** As {@link java.io.InputStream#read(byte[], int, int)}. A timeout of zero waits for ever. */
    synchronized int read(byte[] bytes, int offset, int length, int timeoutMillis) throws IOException {
        Deadline timeout = Deadline.after(Duration.ofMillis(timeoutMillis));
        try {
            while (received.size() == 0 && !ended) {
                if (timeoutMillis > 0 && timeout.expired()) {
                    throw new SocketTimeoutException();
                }
                wait(timeoutMillis);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
        if (received.size() == 0 && error != null) {
            throw new IOException(error);
        }
        return received.read(bytes, offset, length);
    }

    void write(byte[] bytes, int offset, int length) throws IOException {
        var message = new Buffer();
        message.writeByte(DATA);
        message.write(bytes, offset, length);
        if (!opened.join().send(message.readByteString())) {
            throw new IOException("the port-forward is closed");
        }
    }

    void close() {
        opened.join().cancel();
        end(null);
    }

    @Override
    public void onOpen(WebSocket socket, Response response) {
        opened.complete(socket);
    }

    @Override
    public synchronized void onMessage(WebSocket socket, ByteString message) {
        if (message.size() == 0) {
            return;
        }
        byte channel = message.getByte(0);
        ByteString payload =
                message.substring(Math.min(message.size(), startedChannels.add(channel) ? 1 + PORT_BYTES : 1));
        if (channel == DATA) {
            received.write(payload);
            notifyAll();
        } else if (payload.size() > 0) {
            end(payload.utf8());
        }
    }

    @Override
    public void onClosing(WebSocket socket, int code, String reason) {
        socket.close(NORMAL_CLOSURE, null);
        end(null);
    }

    @Override
    public void onFailure(WebSocket socket, Throwable thrown, @Nullable Response response) {
        opened.completeExceptionally(response == null ? thrown : refusal(response));
        end("the port-forward connection was lost");
    }

    private Throwable refusal(Response response) {
        try {
            return refused.apply(new HttpReply(
                    response.code(),
                    response.headers(),
                    response.peekBody(MAX_ERROR_BYTES).byteString()));
        } catch (IOException e) {
            return e;
        }
    }

    private synchronized void end(@Nullable String why) {
        if (!ended) {
            ended = true;
            error = why;
            notifyAll();
        }
    }
}
