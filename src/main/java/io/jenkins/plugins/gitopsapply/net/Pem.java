package io.jenkins.plugins.gitopsapply.net;

import io.jenkins.plugins.gitopsapply.Failure;
import java.io.ByteArrayInputStream;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** Certificates as PEM text. */
@Restricted(NoExternalUse.class)
public final class Pem {
    private static final Pattern CERTIFICATE =
            Pattern.compile("-----BEGIN CERTIFICATE-----([^-]*)-----END CERTIFICATE-----");

    private Pem() {}

    /** The certificates in the text, however it is indented and whatever stands between them. */
    public static List<Certificate> certificates(String what, String text) {
        var certificates = new ArrayList<Certificate>();
        try {
            var factory = CertificateFactory.getInstance("X.509");
            for (Matcher block = CERTIFICATE.matcher(text); block.find(); ) {
                byte[] der = Base64.getMimeDecoder().decode(block.group(1));
                certificates.add(factory.generateCertificate(new ByteArrayInputStream(der)));
            }
        } catch (CertificateException | IllegalArgumentException e) {
            certificates.clear();
        }
        if (certificates.isEmpty()) {
            throw Failure.invalid(
                    "The " + what + " is not a PEM certificate.",
                    "Give its whole text, from -----BEGIN CERTIFICATE----- to -----END CERTIFICATE-----.");
        }
        return certificates;
    }

    public static String encode(String type, byte[] der) {
        String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        return "-----BEGIN " + type + "-----\n" + body + "\n-----END " + type + "-----\n";
    }
}
