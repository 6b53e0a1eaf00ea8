package io.jenkins.plugins.gitopsapply.argocd.kind;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.Route;
import java.util.Base64;
import java.util.stream.Stream;

/** Argo CD's one endpoint for TLS certificates and SSH host keys. */
enum Certificates {
    HTTPS("https"),
    SSH("ssh");

    /** A name or an IP address, with nothing that a delete would take for a pattern. */
    static final String HOST = "[A-Za-z0-9][-\\w.]*|[0-9A-Fa-f]*:[0-9A-Fa-f:]*:[0-9A-Fa-f]*";

    private final String type;

    Certificates(String type) {
        this.type = type;
    }

    Stream<JsonNode> list(Planning planning) {
        return Json.items(planning.client().get("list certificates", route()).path("items"));
    }

    /** Returns whether that changed anything. */
    boolean save(Entry entry, String subType, String data) {
        ObjectNode body = Json.object();
        body.putArray("items")
                .addObject()
                .put("serverName", host(entry))
                .put("certType", type)
                .put("certSubType", subType)
                .put("certData", Base64.getEncoder().encodeToString(data.getBytes(UTF_8)));
        return !entry.send("POST", Route.to("certificates").with("upsert", true), body)
                .path("items")
                .isEmpty();
    }

    /** The host is never empty; without one, Argo CD would delete them all. */
    void remove(Entry entry, String subType) {
        entry.delete(route().with("hostNamePattern", host(entry)).with("certSubType", subType));
    }

    private Route route() {
        return Route.to("certificates").with("certType", type);
    }

    private static String host(Entry entry) {
        return entry.spec().required("host").asText();
    }
}
