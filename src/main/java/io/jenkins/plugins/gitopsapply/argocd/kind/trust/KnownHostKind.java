package io.jenkins.plugins.gitopsapply.argocd.kind.trust;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.kind.ListEntry;
import io.jenkins.plugins.gitopsapply.argocd.kind.ObjectQuery;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.plan.Digest;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** One SSH host key, named by its host and its type. */
@Restricted(NoExternalUse.class)
public final class KnownHostKind extends ConfigMapEntryKind {
    public static final String NAME = "SSHKnownHost";

    private static final String KEY = "ssh_known_hosts";
    private static final Pattern LINE = Pattern.compile("(\\S+)\\s+(\\S+)\\s+([A-Za-z0-9+/]+=*)(?:\\s.*)?");
    private static final Pattern HOST =
            Pattern.compile(CertificatesEndpoint.HOST + "|\\[(?:" + CertificatesEndpoint.HOST + ")]:\\d+");

    public KnownHostKind() {
        super("argocd-ssh-known-hosts-cm");
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    List<ObjectNode> read(String key, String lines) {
        if (!key.equals(KEY)) {
            throw Failure.invalid("Argo CD does not read the key \"" + key + "\".", "Name it " + KEY + ".");
        }
        return lines.lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                .flatMap(KnownHostKind::readLine)
                .toList();
    }

    private static Stream<ObjectNode> readLine(String text) {
        Matcher line = LINE.matcher(text);
        var invalid = Failure.invalid(
                "The line that starts with \"" + text.split("\\s", 2)[0]
                        + "\" is not a host key that Argo CD's API accepts.",
                "Write it as ssh-keyscan does: HOST TYPE KEY, with no hashed name, pattern or marker.");
        if (!line.matches() || !Stream.of(line.group(1).split(",", -1)).allMatch(HOST.asMatchPredicate())) {
            throw invalid;
        }
        byte[] blob;
        try {
            blob = Base64.getDecoder().decode(line.group(3));
        } catch (IllegalArgumentException e) {
            throw invalid.causedBy(e);
        }
        // A key starts with the length and the name of its type.
        if (!new String(blob, StandardCharsets.ISO_8859_1).startsWith(line.group(2), Integer.BYTES)) {
            throw invalid;
        }
        String fingerprint = "SHA256:"
                + Base64.getEncoder()
                        .withoutPadding()
                        .encodeToString(HexFormat.of().parseHex(Digest.sha256(blob)));
        return Stream.of(line.group(1).split(",", -1)).map(host -> {
            ObjectNode object = describe(host, line.group(2), fingerprint);
            object.withObjectProperty("spec").put("key", line.group(3));
            return object;
        });
    }

    private static ObjectNode describe(String host, String type, String fingerprint) {
        return object(
                host + " " + type,
                Json.object().put("host", host).put("type", type).put("fingerprint", fingerprint));
    }

    @Override
    public List<ObjectNode> list(ObjectQuery query, PlanningContext planning) {
        return CertificatesEndpoint.SSH
                .list(planning)
                .map(item -> describe(
                        Json.text(item, "/serverName"), Json.text(item, "/certSubType"), Json.text(item, "/certInfo")))
                .toList();
    }

    @Override
    protected JsonNode view(JsonNode spec, ListEntry entry) {
        return spec.<ObjectNode>deepCopy().without("key");
    }

    @Override
    protected void save(ListEntry entry) {
        CertificatesEndpoint.SSH.save(entry, Json.text(entry.spec(), "/type"), Json.text(entry.spec(), "/key"));
    }

    @Override
    protected void remove(ListEntry entry) {
        CertificatesEndpoint.SSH.remove(entry, Json.text(entry.spec(), "/type"));
    }
}
