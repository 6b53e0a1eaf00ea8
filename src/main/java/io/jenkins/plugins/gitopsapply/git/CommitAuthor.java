package io.jenkins.plugins.gitopsapply.git;

import java.io.Serializable;
import java.util.Base64;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Who commits. The address may be empty, as it is for Flux's own commits. */
@Restricted(NoExternalUse.class)
public record CommitAuthor(
        String name, String email, @Nullable SigningKey signingKey) implements Serializable {
    public static final String DEFAULT_NAME = "Flux";

    /** Fails now if the key could not sign later. */
    public void check() {
        if (signingKey != null) {
            CommitSigner.unlock(signingKey);
        }
    }

    /**
     * An OpenPGP key.
     *
     * @param ring a secret key ring, binary or armoured, in base64
     * @param id the end of the primary key's fingerprint; empty for the first key
     */
    public record SigningKey(String ring, String passphrase, String id) implements Serializable {
        public static SigningKey of(byte[] ring, String passphrase, String id) {
            return new SigningKey(Base64.getEncoder().encodeToString(ring), passphrase, id);
        }

        @Override
        public String toString() {
            return "SigningKey[" + id + "]";
        }
    }
}
