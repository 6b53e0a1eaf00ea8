package io.jenkins.plugins.gitopsapply.net;

import io.jenkins.plugins.gitopsapply.Failure;
import java.io.IOException;
import java.io.StringReader;
import java.security.PrivateKey;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;

/** Private keys as PEM text. The JDK reads only PKCS#8, while kubeadm writes PKCS#1 and k3s SEC1. */
final class PemKey {
    private PemKey() {}

    static PrivateKey parse(String text) {
        try (var parser = new PEMParser(new StringReader(text))) {
            for (Object block = parser.readObject(); block != null; block = parser.readObject()) {
                if ((block instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : block)
                        instanceof PrivateKeyInfo key) {
                    return new JcaPEMKeyConverter().getPrivateKey(key);
                }
            }
        } catch (IOException | IllegalArgumentException | IllegalStateException e) {
            throw notAKey();
        }
        throw notAKey();
    }

    private static Failure notAKey() {
        return Failure.invalid(
                "The client key is not an unencrypted PEM private key.",
                "Give an RSA or EC key; `openssl pkey -in KEY` removes a passphrase.");
    }
}
