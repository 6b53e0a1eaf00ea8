package io.jenkins.plugins.gitopsapply.jenkins.config;

import com.cloudbees.plugins.credentials.common.StandardCertificateCredentials;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.net.Pem;
import io.jenkins.plugins.gitopsapply.net.Tls;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/** Turns a Certificate credential into PEM text, which can travel to an agent. */
final class ClientCertificate {
    private ClientCertificate() {}

    static Tls tls(StandardCertificateCredentials credential, @Nullable String authority, boolean insecure) {
        try {
            KeyStore store = credential.getKeyStore();
            for (String alias : Collections.list(store.aliases())) {
                if (store.getKey(alias, credential.getPassword().getPlainText().toCharArray())
                        instanceof PrivateKey key) {
                    var chain = new StringBuilder();
                    for (Certificate certificate : store.getCertificateChain(alias)) {
                        chain.append(Pem.encode("CERTIFICATE", certificate.getEncoded()));
                    }
                    return new Tls(authority, insecure, chain.toString(), Pem.encode("PRIVATE KEY", key.getEncoded()));
                }
            }
        } catch (GeneralSecurityException e) {
            throw unusable(credential).causedBy(e);
        }
        throw unusable(credential);
    }

    private static Failure unusable(StandardCertificateCredentials credential) {
        return new Failure(
                "The credential \"" + credential.getId() + "\" has no private key that its password opens.",
                "Upload the certificate again, with its key.");
    }
}
