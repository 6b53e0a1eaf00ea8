package io.jenkins.plugins.gitopsapply.net;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNullElse;

import io.jenkins.plugins.gitopsapply.Failure;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLPeerUnverifiedException;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Turns a failed connection into words that say which of the usual things went wrong. */
@Restricted(NoExternalUse.class)
public final class ConnectionDiagnosis {
    private ConnectionDiagnosis() {}

    static Failure silence(String request, Duration patience) {
        return new TransientFailure(
                "No answer to " + request + " within " + Durations.format(patience) + ".",
                "Check that the port is the server's, and that no firewall, proxy or ingress drops the request.");
    }

    public static Failure of(IOException e, HttpUrl url, @Nullable HttpProxy proxy, String caArgument) {
        String server = url.host() + ":" + url.port();
        String peer = proxy == null ? server : "the proxy " + proxy;
        String words = words(e);
        if (e instanceof UnknownHostException) {
            return new TransientFailure(
                    "DNS has no address for " + (proxy == null ? url.host() : peer) + ".",
                    "Check the name, and that this machine can resolve it.");
        }
        if (e instanceof ConnectException || e instanceof NoRouteToHostException) {
            return new TransientFailure(
                    "The connection to " + peer + (words.contains("refused") ? " was refused." : " failed: " + words),
                    "Check the host and port, and that the server is running.");
        }
        if (e instanceof SocketTimeoutException) {
            return new TransientFailure(
                    "No answer from " + peer + " when connecting.", "Check the address and any firewall on the way.");
        }
        if (words.contains("authenticate with proxy")) {
            return new Failure("The login to " + peer + " was refused.", "Check the proxy's user name and password.");
        }
        return tlsFault(e, url, words, caArgument)
                .orElseGet(() -> new TransientFailure(
                        "The connection to " + server + " was lost: " + words,
                        url.isHttps()
                                ? "Check the server and any proxy on the way; if this port speaks plain HTTP, use http://."
                                : "Check the server; if this port expects TLS, use https://."));
    }

    static Failure wrongName(HttpUrl url, String name) {
        return new Failure(
                "The TLS certificate of " + url.host() + ":" + url.port() + " is not for the name " + name + ".",
                "Use a host name that the certificate lists.");
    }

    private static Optional<Failure> tlsFault(IOException e, HttpUrl url, String words, String caArgument) {
        String server = url.host() + ":" + url.port();
        if (e instanceof SSLPeerUnverifiedException) {
            return Optional.of(wrongName(url, url.host()));
        }
        if (causes(e).anyMatch(cause -> cause instanceof CertificateException)) {
            return Optional.of(new Failure(
                    "The TLS certificate of " + server + " is not trusted: " + words,
                    "Pass the certificate of the CA that signed it (" + argument(caArgument)
                            + "), and check that it has not expired."));
        }
        if (words.contains("unrecognized SSL message")
                || words.contains("Unrecognized record version")
                || words.contains("plaintext connection")) {
            return Optional.of(new Failure(
                    server + " speaks plain HTTP, not TLS.",
                    "Use its TLS port, or an http:// URL on a trusted network."));
        }
        if (words.contains("fatal alert")) {
            return Optional.of(new Failure(
                    server + " refused the TLS handshake: " + words,
                    "Check whether it needs a client certificate, and which."));
        }
        return Optional.empty();
    }

    private static String words(Throwable e) {
        Throwable root = causes(e).reduce(e, (outer, inner) -> inner.getMessage() == null ? outer : inner);
        return requireNonNullElse(root.getMessage(), root.getClass().getSimpleName());
    }

    public static Stream<Throwable> causes(Throwable e) {
        return Stream.iterate(e, Objects::nonNull, Throwable::getCause).limit(10);
    }
}
