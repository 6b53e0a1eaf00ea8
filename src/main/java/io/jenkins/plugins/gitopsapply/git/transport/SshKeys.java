package io.jenkins.plugins.gitopsapply.git.transport;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.git.GitCredential;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PublicKey;
import java.util.List;
import java.util.Optional;
import javax.crypto.Cipher;
import javax.crypto.KeyAgreement;
import javax.crypto.Mac;
import org.apache.sshd.client.ClientBuilder;
import org.apache.sshd.client.config.hosts.KnownHostEntry;
import org.apache.sshd.common.NamedResource;
import org.apache.sshd.common.config.keys.AuthorizedKeyEntry;
import org.apache.sshd.common.config.keys.FilePasswordProvider;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.config.keys.PublicKeyEntryResolver;
import org.apache.sshd.common.util.security.SecurityProviderChoice;
import org.apache.sshd.common.util.security.SecurityUtils;
import org.apache.sshd.common.util.security.bouncycastle.BouncyCastleSecurityProviderRegistrar;

/** SSH keys as text. Every use of MINA begins here, so that it never installs a security provider in the JVM. */
public final class SshKeys {
    static {
        var bouncyCastle = new BouncyCastleSecurityProviderRegistrar() {
            @Override
            public boolean isNamedProviderUsed() {
                return false;
            }

            /**
             * Java's own are faster, and some builds of Java take none from a jar that is not signed. Java's key agreement then
             * needs Java's keys: on an agent, Bouncy Castle is loaded without its classes that would make them fit.
             */
            @Override
            public boolean isSecurityEntitySupported(Class<?> type, String name) {
                return !List.of(Cipher.class, Mac.class, KeyAgreement.class).contains(type)
                        && !List.of("X25519", "X448").contains(name)
                        && super.isSecurityEntitySupported(type, name);
            }
        };
        SecurityUtils.registerSecurityProvider(bouncyCastle);
        // MINA's first use makes the name "BC" its default, which only a provider installed in the JVM would answer to.
        if (SecurityUtils.isBouncyCastleRegistered()) {
            SecurityUtils.setDefaultProviderChoice(SecurityProviderChoice.EMPTY);
        }
    }

    private SshKeys() {}

    static ClientBuilder clientBuilder() {
        return ClientBuilder.builder();
    }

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
