package io.jenkins.plugins.gitopsapply.git;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.jenkins.plugins.gitopsapply.Failure;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.bouncycastle.bcpg.ArmoredOutputStream;
import org.bouncycastle.bcpg.HashAlgorithmTags;
import org.bouncycastle.openpgp.PGPException;
import org.bouncycastle.openpgp.PGPKeyFlags;
import org.bouncycastle.openpgp.PGPPrivateKey;
import org.bouncycastle.openpgp.PGPPublicKey;
import org.bouncycastle.openpgp.PGPSecretKey;
import org.bouncycastle.openpgp.PGPSecretKeyRing;
import org.bouncycastle.openpgp.PGPSecretKeyRingCollection;
import org.bouncycastle.openpgp.PGPSignature;
import org.bouncycastle.openpgp.PGPSignatureGenerator;
import org.bouncycastle.openpgp.PGPSignatureSubpacketGenerator;
import org.bouncycastle.openpgp.PGPSignatureSubpacketVector;
import org.bouncycastle.openpgp.PGPUtil;
import org.bouncycastle.openpgp.operator.bc.BcKeyFingerprintCalculator;
import org.bouncycastle.openpgp.operator.bc.BcPBESecretKeyDecryptorBuilder;
import org.bouncycastle.openpgp.operator.bc.BcPGPContentSignerBuilder;
import org.bouncycastle.openpgp.operator.bc.BcPGPDigestCalculatorProvider;
import org.eclipse.jgit.lib.CommitBuilder;
import org.eclipse.jgit.lib.GpgSignature;

/** Signs commits with an OpenPGP key, with no gpg program and no security provider. */
record CommitSigner(PGPPublicKey publicKey, PGPPrivateKey privateKey) {
    static CommitSigner unlock(CommitAuthor.SigningKey given) {
        PGPSecretKey key = signingKey(ring(given));
        try {
            var decryptor = new BcPBESecretKeyDecryptorBuilder(new BcPGPDigestCalculatorProvider())
                    .build(given.passphrase().toCharArray());
            return new CommitSigner(key.getPublicKey(), key.extractPrivateKey(decryptor));
        } catch (PGPException e) {
            throw Failure.invalid(
                            "The GPG key cannot be unlocked.",
                            "Check the passphrase in " + argument("gpgPassphraseCredentialsId") + ".")
                    .causedBy(e);
        }
    }

    private static PGPSecretKeyRing ring(CommitAuthor.SigningKey given) {
        var rings = new LinkedHashMap<String, PGPSecretKeyRing>();
        try (InputStream in = PGPUtil.getDecoderStream(
                new ByteArrayInputStream(Base64.getDecoder().decode(given.ring())))) {
            new PGPSecretKeyRingCollection(in, new BcKeyFingerprintCalculator())
                    .forEach(ring -> rings.put(
                            HexFormat.of()
                                    .withUpperCase()
                                    .formatHex(ring.getPublicKey().getFingerprint()),
                            ring));
        } catch (IOException | PGPException e) {
            throw noSecretKey().causedBy(e);
        }
        if (rings.isEmpty()) {
            throw noSecretKey();
        }
        String id = given.id().strip().toUpperCase(Locale.ROOT).replaceFirst("^0X", "");
        return rings.entrySet().stream()
                .filter(entry -> entry.getKey().endsWith(id))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElseThrow(() -> Failure.invalid(
                        "The GPG key ring has no primary key " + id + ".",
                        "Set " + argument("gpgKeyId") + " to one of: " + String.join(", ", rings.keySet())));
    }

    private static Failure noSecretKey() {
        return Failure.invalid(
                argument("gpgKeyRingCredentialsId") + " has no secret GPG key.",
                "Export one with: gpg --export-secret-keys KEY-ID");
    }

    /** As gpg does, this takes the newest key that is meant for signing. */
    private static PGPSecretKey signingKey(PGPSecretKeyRing ring) {
        return StreamSupport.stream(ring.spliterator(), false)
                .filter(key -> !key.isPrivateKeyEmpty() && !key.getPublicKey().hasRevocation() && signs(key))
                .reduce((older, newer) -> newer)
                .orElseThrow(() ->
                        Failure.invalid("The GPG key cannot sign.", "Export a key that has the signing capability."));
    }

    private static boolean signs(PGPSecretKey key) {
        for (Iterator<PGPSignature> all = key.getPublicKey().getSignatures(); all.hasNext(); ) {
            PGPSignatureSubpacketVector subpackets = all.next().getHashedSubPackets();
            if (subpackets != null && (subpackets.getKeyFlags() & PGPKeyFlags.CAN_SIGN) != 0) {
                return true;
            }
        }
        return false;
    }

    void sign(CommitBuilder commit) throws IOException {
        var signature = new ByteArrayOutputStream();
        try (var armoured = ArmoredOutputStream.builder().clearHeaders().build(signature)) {
            var generator = new PGPSignatureGenerator(
                    new BcPGPContentSignerBuilder(publicKey.getAlgorithm(), HashAlgorithmTags.SHA512), publicKey);
            generator.init(PGPSignature.BINARY_DOCUMENT, privateKey);
            var subpackets = new PGPSignatureSubpacketGenerator();
            subpackets.setIssuerFingerprint(false, publicKey);
            generator.setHashedSubpackets(subpackets.generate());
            generator.update(commit.build());
            generator.generate().encode(armoured);
        } catch (PGPException e) {
            throw Failure.invalid(
                            "The commit cannot be signed: " + e.getMessage(), "Use an RSA, ECDSA or Ed25519 GPG key.")
                    .causedBy(e);
        }
        commit.setGpgSignature(
                new GpgSignature(signature.toString(UTF_8).strip().getBytes(UTF_8)));
    }
}
