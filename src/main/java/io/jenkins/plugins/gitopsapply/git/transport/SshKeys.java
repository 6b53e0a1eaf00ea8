package io.jenkins.plugins.gitopsapply.git.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PublicKey;
import java.util.Optional;
import org.apache.sshd.client.config.hosts.KnownHostEntry;
import org.apache.sshd.common.NamedResource;
import org.apache.sshd.common.config.keys.AuthorizedKeyEntry;
import org.apache.sshd.common.config.keys.FilePasswordProvider;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.config.keys.PublicKeyEntryResolver;
import org.apache.sshd.common.util.security.SecurityUtils;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** SSH keys as text. */
@Restricted(NoExternalUse.class)
public final class SshKeys {
    private SshKeys() {}

    public static KeyPair load(GitCredential.SshKey key) {
        try {
            Iterable<KeyPair> pairs = SecurityUtils.loadKeyPairIdentities(
                    null,
                    NamedResource.ofName("key"),
                    new ByteArrayInputStream(key.privateKey().getBytes(UTF_8)),
                    FilePasswordProvider.of(key.passphrase()));
            if (pairs != null) {
                return pairs.iterator().next();
            }
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw Failure.invalid(
                            "The SSH key cannot be opened "
                                    + (key.passphrase().isEmpty() ? "without a passphrase." : "with that passphrase."),
                            "Check the passphrase, and that the key is complete.")
                    .causedBy(e);
        }
        throw Failure.invalid(
                "The SSH key is not a private key.", "Use the file that starts with -----BEGIN, not the .pub file.");
    }

    /** Empty for a type that is not supported, or a damaged key. */
    static Optional<PublicKey> resolve(AuthorizedKeyEntry entry) {
        try {
            return Optional.ofNullable(entry.resolvePublicKey(null, PublicKeyEntryResolver.IGNORING));
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    static Optional<KnownHostEntry> knownHost(String line) {
        try {
            return Optional.ofNullable(
                    KnownHostEntry.parseKnownHostEntry(line.strip().replaceAll("\\s+", " ")));
        } catch (IllegalArgumentException e) {
            // OpenSSH too skips lines that it cannot read.
            return Optional.empty();
        }
    }

    public static String format(PublicKey key) {
        return PublicKeyEntry.toString(key);
    }

    static String fingerprint(PublicKey key) {
        return KeyUtils.getKeyType(key) + " " + KeyUtils.getFingerPrint(key);
    }
}
