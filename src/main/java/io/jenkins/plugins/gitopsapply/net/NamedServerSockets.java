package io.jenkins.plugins.gitopsapply.net;

import io.jenkins.plugins.gitopsapply.Failure;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;

/** Makes TLS sockets that ask for another server name than the host that they connect to. */
final class NamedServerSockets extends SSLSocketFactory {
    private final SSLSocketFactory sockets;
    private final String name;
    private final List<SNIServerName> indicated;

    NamedServerSockets(SSLSocketFactory sockets, String name) {
        this.sockets = sockets;
        this.name = name;
        try {
            // TLS does not allow an address as a server name.
            this.indicated = AddressRange.parse(name).isPresent() ? List.of() : List.of(new SNIHostName(name));
        } catch (IllegalArgumentException e) {
            throw Failure.invalid(
                            "The TLS server name \"" + name + "\" is not a host name.",
                            "Write it without a scheme or a port.")
                    .causedBy(e);
        }
    }

    /** OkHttp connects by itself, and calls only this method. */
    @Override
    public Socket createSocket(Socket connected, String host, int port, boolean autoClose) throws IOException {
        return named(sockets.createSocket(connected, name, port, autoClose));
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
        return named(sockets.createSocket(host, port));
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress localHost, int localPort) throws IOException {
        return named(sockets.createSocket(host, port, localHost, localPort));
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
        return named(sockets.createSocket(host, port));
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress localHost, int localPort) throws IOException {
        return named(sockets.createSocket(host, port, localHost, localPort));
    }

    @Override
    public String[] getDefaultCipherSuites() {
        return sockets.getDefaultCipherSuites();
    }

    @Override
    public String[] getSupportedCipherSuites() {
        return sockets.getSupportedCipherSuites();
    }

    private Socket named(Socket socket) {
        if (socket instanceof SSLSocket tls) {
            SSLParameters parameters = tls.getSSLParameters();
            parameters.setServerNames(indicated);
            tls.setSSLParameters(parameters);
        }
        return socket;
    }
}
