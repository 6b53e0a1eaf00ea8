package io.jenkins.plugins.gitopsapply.kube;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.SocketException;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A {@link PortStream} in the shape of a socket, with as much of one as OkHttp and TLS use. */
final class ForwardedSocket extends Socket {
    private final Supplier<PortStream> opener;
    private volatile @Nullable PortStream stream;
    private volatile int timeoutMillis;

    ForwardedSocket(Supplier<PortStream> opener) {
        this.opener = opener;
    }

    @Override
    public void connect(SocketAddress ignored, int timeout) throws IOException {
        PortStream opened = opener.get();
        stream = opened;
        if (isClosed()) {
            opened.close();
            throw new SocketException("Socket closed");
        }
    }

    @Override
    public boolean isConnected() {
        return stream != null;
    }

    @Override
    public InputStream getInputStream() {
        return new InputStream() {
            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
            }

            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                return length == 0 ? 0 : stream().read(bytes, offset, length, timeoutMillis);
            }
        };
    }

    @Override
    public OutputStream getOutputStream() {
        return new OutputStream() {
            @Override
            public void write(int one) throws IOException {
                write(new byte[] {(byte) one}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                stream().write(bytes, offset, length);
            }
        };
    }

    private PortStream stream() throws SocketException {
        PortStream open = stream;
        if (open == null) {
            throw new SocketException("Socket is not connected");
        }
        return open;
    }

    @Override
    public synchronized void setSoTimeout(int millis) {
        timeoutMillis = millis;
    }

    @Override
    public synchronized int getSoTimeout() {
        return timeoutMillis;
    }

    /** The protocol cannot close one direction alone. */
    @Override
    public void shutdownInput() {}

    @Override
    public void shutdownOutput() {}

    @Override
    public synchronized void close() throws IOException {
        super.close();
        Optional.ofNullable(stream).ifPresent(PortStream::close);
    }
}
