package io.jenkins.plugins.gitopsapply.argocd.kind.trust;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.plan.Digest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import org.bouncycastle.openpgp.PGPException;
import org.bouncycastle.openpgp.PGPPublicKey;
import org.bouncycastle.openpgp.PGPPublicKeyRing;
import org.bouncycastle.openpgp.PGPPublicKeyRingCollection;
import org.bouncycastle.openpgp.PGPUtil;
import org.bouncycastle.openpgp.operator.jcajce.JcaKeyFingerprintCalculator;

/**
 * What identifies an armoured OpenPGP public key, however gpg has re-encoded it. Nothing is verified here.
 *
 * @param signatures a hash of what was signed, which changes with an expiry date or a revocation
 */
record PgpKey(String id, List<String> users, List<String> subkeys, String signatures) {
    static PgpKey parse(String armoured) {
        PGPPublicKeyRing ring = ring(armoured)
                .orElseThrow(() -> Failure.invalid(
                        "This is not one PGP public key.", "Use the output of gpg --armor --export ID."));
        var users = new TreeSet<String>();
        var subkeys = new TreeSet<String>();
        var signed = new TreeSet<String>();
        for (PGPPublicKey key : ring) {
            key.getUserIDs().forEachRemaining(users::add);
            key.getSignatures()
                    .forEachRemaining(
                            signature -> signed.add(HexFormat.of().formatHex(signature.getSignatureTrailer())));
            if (!key.isMasterKey()) {
                subkeys.add(idOf(key));
            }
        }
        return new PgpKey(
                idOf(ring.getPublicKey()),
                List.copyOf(users),
                List.copyOf(subkeys),
                Digest.fingerprint(Json.tree(signed)));
    }

    private static Optional<PGPPublicKeyRing> ring(String armoured) {
        if (!armoured.strip().startsWith("-----BEGIN PGP PUBLIC KEY BLOCK-----")) {
            return Optional.empty();
        }
        try (InputStream packets = PGPUtil.getDecoderStream(new ByteArrayInputStream(armoured.getBytes(UTF_8)))) {
            var rings = new PGPPublicKeyRingCollection(packets, new JcaKeyFingerprintCalculator());
            return rings.size() == 1 ? Optional.of(rings.getKeyRings().next()) : Optional.empty();
        } catch (IOException | PGPException e) {
            return Optional.empty();
        }
    }

    private static String idOf(PGPPublicKey key) {
        return HexFormat.of().withUpperCase().toHexDigits(key.getKeyID());
    }
}
