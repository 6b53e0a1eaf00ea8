package io.jenkins.plugins.gitopsapply.argocd.kind;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.plan.Digest;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What identifies an armoured OpenPGP public key (RFC 4880), however gpg has re-encoded it. Nothing is verified here.
 *
 * @param signatures a hash of what was signed, which changes with an expiry date or a revocation
 */
record PgpKey(String id, List<String> users, List<String> subkeys, String signatures) {
    private static final Pattern ARMOUR = Pattern.compile(
            "\\s*-----BEGIN PGP PUBLIC KEY BLOCK-----([^\\n]*\\n(?:[^\\n]*:[^\\n]*\\n)*+)([^-]*)-----END PGP PUBLIC KEY BLOCK-----\\s*");
    private static final int SIGNATURE = 2;
    private static final int KEY = 6;
    private static final int USER = 13;
    private static final int SUBKEY = 14;

    static PgpKey parse(String armoured) {
        var unfit = new Failure("This is not one PGP public key.", "Give the output of gpg --armor --export ID.");
        Matcher armour = ARMOUR.matcher(armoured);
        if (!armour.matches()) {
            throw unfit;
        }
        Map<Integer, SortedSet<String>> found = Map.of(
                SIGNATURE, new TreeSet<>(), KEY, new TreeSet<>(), USER, new TreeSet<>(), SUBKEY, new TreeSet<>());
        try {
            String base64 = armour.group(2).replaceFirst("\\n\\s*=\\S{4}\\s*$", "");
            var packets = ByteBuffer.wrap(Base64.getMimeDecoder().decode(base64));
            while (packets.hasRemaining()) {
                int header = Byte.toUnsignedInt(packets.get());
                boolean modern = (header & 0x40) != 0;
                int tag = modern ? header & 0x3f : (header >> 2) & 0x0f;
                int length = modern ? length(packets) : (int) number(packets, 1 << (header & 3));
                ByteBuffer body = packets.slice(packets.position(), length);
                packets.position(packets.position() + length);
                Optional.ofNullable(found.get(tag)).ifPresent(set -> set.add(describe(tag, body)));
            }
        } catch (IllegalArgumentException | IndexOutOfBoundsException | BufferUnderflowException e) {
            throw unfit;
        }
        IntFunction<List<String>> all = tag -> List.copyOf(requireNonNull(found.get(tag)));
        if (all.apply(KEY).size() != 1) {
            throw unfit;
        }
        return new PgpKey(
                all.apply(KEY).get(0),
                all.apply(USER),
                all.apply(SUBKEY),
                Digest.fingerprint(Json.tree(all.apply(SIGNATURE))));
    }

    private static int length(ByteBuffer packets) {
        int first = (int) number(packets, 1);
        if (first < 192) {
            return first;
        }
        return (int) (first < 224 ? ((first - 192L) << 8) + number(packets, 1) + 192 : number(packets, 4));
    }

    private static long number(ByteBuffer packets, int bytes) {
        long number = 0;
        for (int i = 0; i < bytes; i++) {
            number = (number << 8) | Byte.toUnsignedInt(packets.get());
        }
        return number;
    }

    private static String describe(int tag, ByteBuffer body) {
        if (tag == USER) {
            return UTF_8.decode(body).toString();
        }
        if (tag == SIGNATURE) {
            // Only the head of a signature is signed; gpg may rewrite the rest.
            int signed = Math.min(body.limit(), 6 + Short.toUnsignedInt(body.getShort(4)));
            return StandardCharsets.ISO_8859_1.decode(body.limit(signed)).toString();
        }
        try {
            var sha1 = MessageDigest.getInstance("SHA-1");
            sha1.update(new byte[] {(byte) 0x99, (byte) (body.limit() >> 8), (byte) body.limit()});
            sha1.update(body);
            return HexFormat.of().withUpperCase().formatHex(sha1.digest(), 12, 20);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-1", e);
        }
    }
}
