package io.jenkins.plugins.gitopsapply.argocd.kind.repository;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.kind.ApplyOptions;
import io.jenkins.plugins.gitopsapply.argocd.kind.ListEntry;
import io.jenkins.plugins.gitopsapply.argocd.kind.ObjectQuery;
import io.jenkins.plugins.gitopsapply.argocd.kind.PlanningContext;
import io.jenkins.plugins.gitopsapply.argocd.kind.WriteOrder;
import io.jenkins.plugins.gitopsapply.argocd.schema.SpecNormalizer;
import io.jenkins.plugins.gitopsapply.plan.Change;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * A credential template, which serves every repository whose URL starts with its own. Argo CD finds one by that prefix
 * for a write too, so an update or delete of an absent one would hit its parent.
 */
@Restricted(NoExternalUse.class)
public final class RepositoryCredentialsKind extends RepositorySecretKind {
    public static final String NAME = "RepositoryCredentials";

    static final ApiRoute ROUTE = ApiRoute.to("repocreds");

    private static final String TYPE = "type";

    public RepositoryCredentialsKind() {
        super(
                "repo-creds",
                "v1alpha1RepoCreds",
                WriteOrder.CREDENTIAL_TEMPLATES,
                WriteOrder.DELETE_CREDENTIAL_TEMPLATES);
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<ObjectNode> list(ObjectQuery query, PlanningContext planning) {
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
    boolean shows(String key, ListEntry entry) {
        return key.equals("username");
    }

    @Override
    protected JsonNode view(JsonNode spec, ListEntry entry) {
        ObjectNode view =
                SpecNormalizer.withoutZeros(spec).put("url", entry.subject().name());
        return entry.exists() ? view.retain("url", "username") : view;
    }

    @Override
    protected Change withHidden(Change shown, ListEntry entry) {
        Change change = super.withHidden(shown, entry);
        if (change.action() == Change.Action.NONE) {
            return change;
        }
        String unreadable = undeclaredHidden(entry).stream()
                .filter(key -> !key.equals(TYPE) && !isSwitch(key, entry.planning()))
                .collect(joining(", "));
        String note = adopts(entry)
                ? "With " + argument("adopt")
                        + ", these fields may be lost, since Argo CD does not show them and the manifest leaves them out: "
                : "If it has any of these fields, which Argo CD does not show, an update would lose them and needs "
                        + argument("adopt") + ": ";
        return change.withNotes(List.of(note + unreadable + "."));
    }

    @Override
    protected void save(ListEntry entry) {
        ObjectNode body = entry.spec().deepCopy();
        if (!entry.exists()) {
            entry.send("POST", ROUTE, body);
            return;
        }
        if (copies(entry) > 1) {
            throw new Failure(
                    "Argo CD has several Secrets for " + entry.subject() + ", and uses any one of them.",
                    "Delete all but one with kubectl, and run again.");
        }
        body.put("url", Json.text(entry.live(), "/url"));
        // A PUT would store the URL as it stands in the path, escaped.
        TemplatePlaceholder.around(
                entry,
                () -> update(
                        entry,
                        body,
                        compareByCreate(entry, ROUTE, body),
                        () -> entry.send("POST", ROUTE.with("upsert", true), body)));
    }

    @Override
    Optional<JsonNode> storedValue(ListEntry entry, ObjectNode body, String key) {
        if (!key.equals(TYPE)) {
            return super.storedValue(entry, body, key);
        }
        return Stream.of("git", "helm", "oci")
                .filter(type -> !compareByCreate(entry, ROUTE, body.deepCopy().put(TYPE, type))
                        .contains(TYPE))
                .findFirst()
                .map(TextNode::valueOf);
    }

    @Override
    void checkLoss(ListEntry entry, String keys) {
        if (!adopts(entry)) {
            throw wouldErase(
                    entry,
                    keys,
                    "Declare that too. To remove it, declare it as \"\", or pass " + argument("adopt") + ".");
        }
        entry.planning().context().log().warn(entry.subject() + " is adopted, and loses its " + keys + ".");
    }

    private static boolean adopts(ListEntry entry) {
        return entry.planning().settings().has(ApplyOptions.Switch.ADOPT);
    }

    private long copies(ListEntry entry) {
        return list(ObjectQuery.ALL, entry.planning()).stream()
                .filter(live -> normalizeUrl(Json.text(live, "/spec/url"))
                        .equals(normalizeUrl(entry.subject().name())))
                .count();
    }

    @Override
    protected void remove(ListEntry entry) {
        for (long left = copies(entry); left > 0; left = Math.min(left - 1, copies(entry))) {
            entry.delete(ROUTE.below(Json.text(entry.live(), "/url")));
        }
    }
}
