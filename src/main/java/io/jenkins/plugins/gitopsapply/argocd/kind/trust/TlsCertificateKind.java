package io.jenkins.plugins.gitopsapply.argocd.kind.trust;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.kind.ListEntry;
import io.jenkins.plugins.gitopsapply.argocd.kind.ObjectQuery;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.net.Pem;
import io.jenkins.plugins.gitopsapply.plan.Change;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** The certificates that Argo CD trusts for one HTTPS host. It lists only their subjects, which a renewal keeps. */
@Restricted(NoExternalUse.class)
public final class TlsCertificateKind extends ConfigMapEntryKind {
    public static final String NAME = "TLSCertificate";

    private static final Pattern COMMON_NAME = Pattern.compile("(?:^|[,+])CN=((?:\\\\.|[^,+\\\\])*+)");
    private static final Map<String, String> ALGORITHMS = Map.of("EC", "ecdsa", "EdDSA", "ed25519");

    public TlsCertificateKind() {
        super("argocd-tls-certs-cm");
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    List<ObjectNode> read(String host, String pem) {
        if (!host.matches(CertificatesEndpoint.HOST)) {
            throw Failure.invalid("\"" + host + "\" is not a host name.", "Write the name alone, without a port.");
        }
        if (pem.contains("PRIVATE KEY")) {
            throw Failure.invalid(
                    "The value for " + host + " contains a private key.", "Remove it, and keep only the certificates.");
        }
        ObjectNode spec = Json.object().put("host", host).put("pem", pem);
        for (Certificate each : Pem.certificates("value for " + host, pem)) {
            String algorithm = each.getPublicKey().getAlgorithm();
            describe(
                    spec,
                    ((X509Certificate) each).getSubjectX500Principal().getName(),
                    ALGORITHMS.getOrDefault(algorithm, algorithm.toLowerCase(Locale.ROOT)));
        }
        return List.of(object(host, spec));
    }

    @Override
    public List<ObjectNode> list(ObjectQuery query, PlanningContext planning) {
        var specs = new TreeMap<String, ObjectNode>();
        CertificatesEndpoint.HTTPS
                .list(planning)
                .forEach(item -> describe(
                        specs.computeIfAbsent(
                                Json.text(item, "/serverName"),
                                host -> Json.object().put("host", host)),
                        Json.text(item, "/certInfo"),
                        Json.text(item, "/certSubType")));
        return specs.entrySet().stream()
                .map(each -> object(each.getKey(), each.getValue()))
                .toList();
    }

    /** Go and Java order and name the other parts of a subject differently. */
    private static void describe(ObjectNode spec, String subject, String algorithm) {
        Matcher name = COMMON_NAME.matcher(subject);
        spec.withArrayProperty("certificates")
                .addObject()
                .put("commonName", name.find() ? name.group(1).replace("\\", "") : "")
                .put("algorithm", algorithm);
    }

    @Override
    protected JsonNode view(JsonNode spec, ListEntry entry) {
        return spec.<ObjectNode>deepCopy().without("pem");
    }

    @Override
    protected Change withHidden(Change change, ListEntry entry) {
        try {
            return CertificatesEndpoint.HTTPS.differs(entry, Json.text(entry.spec(), "/pem"))
                    ? change.withAction(Change.Action.UPDATE).withNotes(List.of("Its certificate data differs."))
                    : change;
        } catch (ApiError e) {
            if (!e.denied()) {
                throw e;
            }
            return change.withUnverified("Argo CD compares its certificate data only for an account with the permission"
                    + " \"certificates, create\", so this plan cannot tell whether it differs.");
        }
    }

    @Override
    protected void save(ListEntry entry) {
        CertificatesEndpoint.HTTPS.save(entry, "", Json.text(entry.spec(), "/pem"));
    }

    @Override
    protected void remove(ListEntry entry) {
        CertificatesEndpoint.HTTPS.remove(entry, "");
    }
}
