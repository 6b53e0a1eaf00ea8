package io.jenkins.plugins.gitopsapply.argocd.kind.trust;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.kind.ListEntry;
import io.jenkins.plugins.gitopsapply.argocd.kind.ObjectQuery;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import java.util.ArrayList;
import java.util.List;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A public key against which Argo CD verifies commits, named by its id. */
@Restricted(NoExternalUse.class)
public final class GpgKeyKind extends ConfigMapEntryKind {
    private static final ApiRoute ROUTE = ApiRoute.to("gpgkeys");
    private static final String ARMOUR = "armoured";

    public GpgKeyKind() {
        super("argocd-gpg-keys-cm");
    }

    @Override
    public String name() {
        return "GPGKey";
    }

    @Override
    List<ObjectNode> read(String id, String armoured) {
        PgpKey key = PgpKey.parse(armoured);
        if (!key.id().equals(id)) {
            throw Failure.invalid(
                    "The key under \"" + id + "\" has the id " + key.id() + ".",
                    "Use that id as the key in the ConfigMap.");
        }
        return List.of(describe(key, armoured));
    }

    private static ObjectNode describe(PgpKey key, String armoured) {
        return object(key.id(), Json.convert(key, ObjectNode.class).put(ARMOUR, armoured));
    }

    @Override
    public List<ObjectNode> list(ObjectQuery query, PlanningContext planning) {
        var keys = new ArrayList<ObjectNode>();
        ArgoCdClient client = planning.client();
        withLock(
                planning,
                () -> Json.items(get("list GPG keys", ROUTE, client).path("items"))
                        .map(item -> Json.text(item, "/keyID"))
                        .filter(id -> query.names().isEmpty() || query.names().contains(id))
                        .map(id -> Json.text(get("read the GPG key " + id, ROUTE.below(id), client), "/keyData"))
                        .forEach(armoured -> keys.add(describe(PgpKey.parse(armoured), armoured))));
        return keys;
    }

    /** Argo CD runs gpg in a folder that its requests share, so two at once can each see the other's key, or none. */
    private static JsonNode get(String attempt, ApiRoute route, ArgoCdClient client) {
        return client.context().retry().briefly(() -> {
            try {
                return client.get(attempt, route);
            } catch (ApiError e) {
                throw e.serverMessage().contains("for entry") ? new TransientFailure(e) : e;
            }
        });
    }

    @Override
    public ObjectNode export(ObjectNode live, PlanningContext planning) {
        return manifest(Json.text(live, "/spec/id"), Json.text(live, "/spec/" + ARMOUR), planning.server());
    }

    @Override
    protected JsonNode view(JsonNode spec, ListEntry entry) {
        return spec.<ObjectNode>deepCopy().without(ARMOUR);
    }

    /** Argo CD skips a key whose id it knows, even one with a new subkey or expiry date. */
    @Override
    protected void save(ListEntry entry) {
        if (entry.exists()) {
            remove(entry);
        }
        entry.send("POST", ROUTE, Json.object().put("keyData", Json.text(entry.spec(), "/" + ARMOUR)));
    }

    @Override
    protected void remove(ListEntry entry) {
        entry.delete(ROUTE.with("keyID", entry.subject().name()));
    }
}
