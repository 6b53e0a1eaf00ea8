package io.jenkins.plugins.gitopsapply.argocd.kind;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jenkins.plugins.gitopsapply.lab.Lab;
import io.jenkins.plugins.gitopsapply.lab.Program;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.Map;
import java.util.stream.Stream;

/** Certificates and public keys, made for one test. */
public final class TrustMaterial {
    private TrustMaterial() {}

    public static String certificate(String subject) {
        return Program.run("", "openssl", "req", "-x509", "-key", Lab.setting("DIR") + "/tls.key", "-subj", subject)
                .succeeded();
    }

    /** Such as "ssh-ed25519 AAAA…". */
    public static String hostKey(int seed) {
        byte[] type = "ssh-ed25519".getBytes(UTF_8);
        byte[] blob = ByteBuffer.allocate(51)
                .putInt(type.length)
                .put(type)
                .putInt(32)
                .putInt(seed)
                .array();
        return "ssh-ed25519 " + Base64.getEncoder().encodeToString(blob);
    }

    /** One GPG key, in a home folder of its own. */
    public static final class Keyring {
        private final String home = Lab.setting("DIR") + "/" + Lab.unique("gpg");
        private final String fingerprint;

        public Keyring() {
            Program.run("", "mkdir", "-m", "700", home).succeeded();
            gpg("--quick-generate-key", "Release <release@example.com>", "ed25519", "sign", "never");
            fingerprint = gpg("--list-keys", "--with-colons").replaceFirst("(?s).*?\nfpr:+(\\w+):.*", "$1");
        }

        public String id() {
            return fingerprint.substring(fingerprint.length() - 16);
        }

        public String expiringIn(String period) {
            gpg("--quick-set-expire", fingerprint, period);
            String armoured = gpg("--armor", "--export");
            Program.run("", "gpgconf", "--homedir", home, "--kill", "gpg-agent").succeeded();
            return armoured;
        }

        private String gpg(String... arguments) {
            Stream<String> start = Stream.of("gpg", "--homedir", home, "--batch", "--passphrase", "");
            return Program.run(
                            Map.of(),
                            "",
                            Stream.concat(start, Stream.of(arguments)).toList())
                    .succeeded();
        }
    }
}
