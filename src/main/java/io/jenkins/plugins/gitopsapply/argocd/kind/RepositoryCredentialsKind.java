package io.jenkins.plugins.gitopsapply.argocd.kind;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.Route;
import io.jenkins.plugins.gitopsapply.argocd.schema.Meaning;
import java.util.List;
import java.util.Map;

/**
 * A credential template, which serves every repository whose URL starts with its own. Argo CD finds one by that prefix
 * for a write too, so an update or delete of an absent one would hit its parent.
 */
final class RepositoryCredentialsKind extends RemoteKind {
    static final String NAME = "RepositoryCredentials";

    private static final Route ROUTE = Route.to("repocreds");

    RepositoryCredentialsKind() {
        super("repo-creds", "v1alpha1RepoCreds", Stage.CREDENTIAL_TEMPLATES, Stage.DELETE_CREDENTIAL_TEMPLATES);
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<ObjectNode> list(Query query, Planning planning) {
        return Json.items(planning.client()
                        .get("list credential templates", ROUTE)
                        .path("items"))
                .map(item -> object(Json.text(item, "/url"), item))
                .toList();
    }

    @Override
    Map<String, String> secretKeys() {
        return Map.of(
                "azureServicePrincipalClientId", "azureServicePrincipalClientID",
                "azureServicePrincipalTenantId", "azureServicePrincipalTenantID");
    }

    @Override
    boolean shownWhenSet(String key) {
        return key.equals("url") || key.equals("username");
    }

    @Override
    JsonNode view(JsonNode spec, Entry entry) {
        ObjectNode view = Meaning.withoutZeros(spec).put("url", entry.subject().name());
        return entry.exists() ? view.retain("url", "username") : view;
    }

    @Override
    void save(Entry entry, boolean differs) {
        ObjectNode body = entry.spec().deepCopy();
        if (entry.exists()) {
            body.put("url", Json.text(entry.live(), "/url"));
        }
        List<String> differing = offer(entry, ROUTE, body);
        if (entry.exists() && copies(entry) > 1) {
            replaceForeign(entry, body);
        } else if (!differing.isEmpty() && (differs || !onlyUndeclaredCredentials(entry, differing))) {
            refuseToBlank(entry, differing);
            // A PUT would store the URL as it stands in the path, escaped.
            entry.send("POST", ROUTE.with("upsert", true), body);
            if (!differs) {
                announce(entry, differing);
            }
        }
    }

    /** The API cannot update a template that it did not make. It adds a second, and which of them counts is chance. */
    private void replaceForeign(Entry entry, JsonNode body) {
        remove(entry);
        entry.send("POST", ROUTE, body);
        entry.announceHidden("all of it, since it was made outside Argo CD's API");
    }

    private long copies(Entry entry) {
        return list(Query.ALL, entry.planning()).stream()
                .filter(live -> normal(Json.text(live, "/spec/url"))
                        .equals(normal(entry.subject().name())))
                .count();
    }

    @Override
    void remove(Entry entry) {
        for (long left = copies(entry); left > 0; left = Math.min(left - 1, copies(entry))) {
            entry.delete(ROUTE.below(Json.text(entry.live(), "/url")));
        }
    }
}
