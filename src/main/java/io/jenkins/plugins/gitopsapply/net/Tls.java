package io.jenkins.plugins.gitopsapply.net;

import io.jenkins.plugins.gitopsapply.Failure;
import java.io.IOException;
import java.io.Serializable;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The CA to trust and the client certificate, as PEM text.
 *
 * @param authority certificates to trust in place of the JVM's own
 * @param insecure whether to accept any server certificate
 * @param serverName the name to ask the server for and to find in its certificate, in place of the URL's host
 */
@Restricted(NoExternalUse.class)
public record Tls(
        @Nullable String authority,
        boolean insecure,
        @Nullable String certificate,
        @Nullable String key,
        @Nullable String serverName)
        implements Serializable {
    public static final Tls DEFAULT = new Tls(null, false, null, null);

    public Tls(@Nullable String authority, boolean insecure, @Nullable String certificate, @Nullable String key) {
        this(authority, insecure, certificate, key, null);
    }

    public X509TrustManager trustManager() {
        if (insecure) {
            return new TrustEveryone();
        }
        try {
            var factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(authority == null ? null : trustStore(authority));
            return (X509TrustManager) factory.getTrustManagers()[0];
        } catch (GeneralSecurityException | IOException e) {
            throw unusable(e);
        }
    }

    public SSLContext context(X509TrustManager trust) {
        try {
            var context = SSLContext.getInstance("TLS");
            context.init(keyManagers(), new TrustManager[] {trust}, null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw unusable(e);
        }
    }

    private static KeyStore trustStore(String pem) throws GeneralSecurityException, IOException {
        KeyStore store = emptyStore();
        for (Certificate each : Pem.certificates("CA certificate", pem)) {
            store.setCertificateEntry("authority-" + store.size(), each);
        }
        return store;
    }

    private KeyManager[] keyManagers() throws GeneralSecurityException, IOException {
        if (certificate == null && key == null) {
            return new KeyManager[0];
        }
        if (certificate == null || key == null) {
            throw Failure.invalid(
                    "A client certificate needs its key, but only one of the two was given.", "Give both.");
        }
        char[] unprotected = new char[0];
        KeyStore store = emptyStore();
        Certificate[] chain =
                Pem.certificates("client certificate", certificate).toArray(Certificate[]::new);
        store.setKeyEntry("client", PemKey.parse(key), unprotected, chain);
        var factory = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        factory.init(store, unprotected);
        return factory.getKeyManagers();
    }

    private static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        // It never leaves memory, and the default type would encrypt the key with 10,000 rounds of hashing.
        var store = KeyStore.getInstance("JKS");
        store.load(null, null);
        return store;
    }

    private static Failure unusable(Exception e) {
        return Failure.invalid(
                        "The TLS settings cannot be used: " + e.getMessage(), "Check the certificates and the key.")
                .causedBy(e);
    }

    @Override
    public String toString() {
        return "Tls[insecure=" + insecure + "]";
    }

    /** Serves only connections for which a user has asked for {@code insecure}. */
    private static final class TrustEveryone implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String authType) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String authType) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
