package io.jenkins.plugins.gitopsapply.argocd.token;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Whose tokens: a project's role, or a local account.
 *
 * @param project null for an account
 */
@Restricted(NoExternalUse.class)
public record TokenOwner(@Nullable String project, String name) implements Serializable {
    private static final Pattern SUBJECT = Pattern.compile("proj:([^:]+):([^:]+)|([^:]+):apiKey");

    /** From a user's arguments. An account must be named, so that a forgotten role never gives wider permissions. */
    public static TokenOwner of(@Nullable String project, @Nullable String role, @Nullable String account) {
        boolean blank = Stream.of(project, role, account)
                .anyMatch(name -> name != null && (name.isBlank() || name.matches("\\.+")));
        if (!blank && project != null && role != null && account == null) {
            return new TokenOwner(project, role);
        }
        if (!blank && project == null && role == null && account != null) {
            return new TokenOwner(null, account);
        }
        throw Failure.invalid(
                "It is not clear whose token is meant.",
                "Pass " + argument("project") + " and " + argument("role") + ", or else only " + argument("account")
                        + ".");
    }

    /** From a token's {@code sub} claim. Empty for a login session's. */
    static Optional<TokenOwner> ofSubject(String subject) {
        Matcher parts = SUBJECT.matcher(subject);
        return parts.matches()
                ? Optional.of(new TokenOwner(parts.group(1), requireNonNullElse(parts.group(2), parts.group(3))))
                : Optional.empty();
    }

    ApiRoute object() {
        return project == null ? ApiRoute.to("account", name) : ApiRoute.to("projects", project);
    }

    ApiRoute issuing() {
        return (project == null ? object() : object().below("roles").below(name)).below("token");
    }

    /** For a role's, the path holds a time of issue, which matches no token here so that the id alone decides. */
    ApiRoute revoking(String id) {
        return project == null ? issuing().below(id) : issuing().below("0").with("id", id);
    }

    /** Its tokens in the project or account, of which a missing node has none. */
    List<TokenRecord> tokens(JsonNode object) {
        if (project == null) {
            return Json.items(object.path("tokens"))
                    .map(token -> TokenRecord.of(token, "id", "issuedAt", "expiresAt"))
                    .toList();
        }
        return Json.items(
                        object.path("status").path("jwtTokensByRole").path(name).path("items"))
                .map(token -> TokenRecord.of(token, "id", "iat", "exp"))
                .toList();
    }

    @Override
    public String toString() {
        return project == null
                ? "the account \"" + name + "\""
                : "the role \"" + name + "\" of the project \"" + project + "\"";
    }
}
