package io.jenkins.plugins.gitopsapply.cli.git;

import java.security.KeyFactory;
import java.util.List;
import javax.crypto.Cipher;
import javax.crypto.KeyAgreement;
import javax.crypto.Mac;
import org.apache.sshd.common.util.security.SecurityProviderChoice;
import org.apache.sshd.common.util.security.SecurityUtils;
import org.apache.sshd.common.util.security.bouncycastle.BouncyCastleSecurityProviderRegistrar;

/**
 * Has MINA take ciphers from Java and not from Bouncy Castle: some builds of Java take none from a jar that is not signed.
 * MINA's settings hold for a whole JVM, so only the command line may change them. In Jenkins, other plugins share them.
 */
final class SshCryptography extends BouncyCastleSecurityProviderRegistrar {
    /** It must come before any other use of MINA. */
    static void choose() {
        SecurityUtils.registerSecurityProvider(new SshCryptography());
        // MINA's first use makes the name "BC" its default, which only a provider installed in the JVM would answer to.
        if (SecurityUtils.isBouncyCastleRegistered()) {
            SecurityUtils.setDefaultProviderChoice(SecurityProviderChoice.EMPTY);
        }
    }

    @Override
    public boolean isNamedProviderUsed() {
        return false;
    }

    /** Java's key agreement needs Java's keys. Bouncy Castle would test each known RSA host key for primality, even an unused one. */
    @Override
    public boolean isSecurityEntitySupported(Class<?> type, String name) {
        return !List.of(Cipher.class, Mac.class, KeyAgreement.class).contains(type)
                && !List.of("X25519", "X448").contains(name)
                && !(type == KeyFactory.class && name.equals("RSA"))
                && super.isSecurityEntitySupported(type, name);
    }
}
