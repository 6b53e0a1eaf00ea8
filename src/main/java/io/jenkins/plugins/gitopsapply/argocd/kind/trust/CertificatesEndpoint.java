package io.jenkins.plugins.gitopsapply.argocd.kind.trust;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.kind.ListEntry;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import java.util.Base64;
import java.util.stream.Stream;

/** Argo CD's one endpoint for TLS certificates and SSH host keys. */
enum CertificatesEndpoint {
    HTTPS("https"),
    SSH("ssh");

    /** A name or an IP address, with nothing that a delete would take for a pattern. */
    static final String HOST = "[A-Za-z0-9][-\\w.]*|[0-9A-Fa-f]*:[0-9A-Fa-f:]*:[0-9A-Fa-f]*";

    private static final ApiRoute ROUTE = ApiRoute.to("certificates");
    private static final String INVALID_TYPE = "comparison-only";

    private final String type;

    CertificatesEndpoint(String type) {
        this.type = type;
    }

    Stream<JsonNode> list(PlanningContext planning) {
        return Json.items(planning.client().get("list certificates", route()).path("items"));
    }

    void save(ListEntry entry, String subType, String data) {
        entry.send("POST", ROUTE.with("upsert", entry.exists()), request(entry, subType, data));
    }

    /**
     * Has Argo CD compare the data with what it has stored. It checks the items of a request in order, and saves none
     * unless all pass. So a request that ends with an invalid item never writes, and its error tells which item failed.
     */
    boolean differs(ListEntry entry, String data) {
        ObjectNode request = request(entry, "", data);
        request.withArrayProperty("items").addObject().put("certType", INVALID_TYPE);
        PlanningContext planning = entry.planning();
        try {
            planning.context()
                    .retry()
                    .run(() -> planning.client().send("compare " + entry.subject(), "POST", ROUTE, request));
        } catch (ApiError e) {
            if (e.serverMessage().contains(INVALID_TYPE)) {
                return false;
            } else if (!e.serverMessage().contains("already exists")) {
                throw e;
            }
        }
        return true;
    }

    private ObjectNode request(ListEntry entry, String subType, String data) {
        ObjectNode request = Json.object();
        request.putArray("items")
                .addObject()
                .put("serverName", host(entry))
                .put("certType", type)
                .put("certSubType", subType)
                .put("certData", Base64.getEncoder().encodeToString(data.getBytes(UTF_8)));
        return request;
    }

    /** The host is never empty; without one, Argo CD would delete them all. */
    void remove(ListEntry entry, String subType) {
        entry.delete(route().with("hostNamePattern", host(entry)).with("certSubType", subType));
    }

    private ApiRoute route() {
        return ROUTE.with("certType", type);
    }

    private static String host(ListEntry entry) {
        return entry.spec().required("host").asText();
    }
}
