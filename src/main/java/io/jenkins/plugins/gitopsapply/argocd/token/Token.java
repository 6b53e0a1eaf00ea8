package io.jenkins.plugins.gitopsapply.argocd.token;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Json;
import java.io.Serializable;
import java.util.Base64;
import java.util.Optional;

/** A token itself, with what it says about itself. It travels between agent and controller, and is never logged. */
public record Token(String secret, Holder holder, TokenRecord facts) implements Serializable {
    /** Empty for any text but a role's or account's token. Only the server can tell whether it is genuine. */
    public static Optional<Token> parse(String text) {
        String secret = text.strip();
        String[] parts = secret.split("\\.", -1);
        try {
            JsonNode claims = Json.parse(Base64.getUrlDecoder().decode(parts.length == 3 ? parts[1] : ""));
            return Holder.ofSubject(Json.text(claims, "/sub"))
                    .map(holder -> new Token(secret, holder, TokenRecord.of(claims, "jti", "iat", "exp")));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    public String id() {
        return facts.id();
    }

    @Override
    public String toString() {
        return "the token " + id();
    }
}
