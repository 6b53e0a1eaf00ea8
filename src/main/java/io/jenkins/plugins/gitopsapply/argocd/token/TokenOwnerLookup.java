package io.jenkins.plugins.gitopsapply.argocd.token;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.ShortList;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.manifest.NameSuggestions;
import java.util.Collection;
import java.util.List;

/** Finds the role or account that a user has named, so that a misspelt one is not taken for one without tokens. */
record TokenOwnerLookup(ArgoCdClient client, TokenOwner owner) {
    private static final int MOST_NAMED = 20;

    /** The account, or the project with the role. */
    JsonNode read() {
        String project = owner.project();
        JsonNode object =
                client.context().retry().call(() -> client.findOnce("read the tokens of " + owner, owner.object()));
        if (object.isMissingNode()) {
            throw project == null
                    ? missing("Argo CD", "account", owner.name(), names("account", "/name"))
                    : missing("Argo CD", "project", project, names("projects", "/metadata/name"));
        }
        if (project != null && !roles(object).contains(owner.name())) {
            throw missing("The project \"" + project + "\"", "role", owner.name(), roles(object));
        }
        return object;
    }

    /** Also refuses an id that is another role's, which would otherwise look like one that is gone. */
    void checkIds(Collection<String> ids) {
        JsonNode object = read();
        List<TokenRecord> own = owner.tokens(object);
        for (String role : roles(object)) {
            for (TokenRecord token : new TokenOwner(owner.project(), role).tokens(object)) {
                if (ids.contains(token.id())
                        && own.stream().map(TokenRecord::id).noneMatch(token.id()::equals)) {
                    throw new Failure(
                            "The token " + token.id() + " belongs to the role \"" + role + "\", not to " + owner + ".",
                            "Nothing was revoked. Set " + argument("role") + " to that role.");
                }
            }
        }
    }

    private static List<String> roles(JsonNode project) {
        return Json.items(project.at("/spec/roles"))
                .map(role -> Json.text(role, "/name"))
                .toList();
    }

    private List<String> names(String collection, String pointer) {
        JsonNode list = client.get("list the alternatives to " + owner, ApiRoute.to(collection));
        return Json.items(list.path("items"))
                .map(item -> Json.text(item, pointer))
                .toList();
    }

    private static Failure missing(String place, String kind, String name, List<String> existing) {
        String named = ShortList.inSentence(existing.stream().sorted().toList(), MOST_NAMED, each -> each);
        return new Failure(
                place + " has no " + kind + " \"" + name + "\".",
                List.of("The " + kind + "s that this credential can see: " + (named.isEmpty() ? "none" : named) + "."),
                NameSuggestions.nearest(name, existing)
                        .map(nearest -> "Did you mean \"" + nearest + "\"?")
                        .orElse("Check the " + kind + "'s name."));
    }
}
