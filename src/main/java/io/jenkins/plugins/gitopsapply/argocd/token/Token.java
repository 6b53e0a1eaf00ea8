package io.jenkins.plugins.gitopsapply.argocd.token;

import com.fasterxml.jackson.databind.JsonNode;
import io.jenkins.plugins.gitopsapply.Explanation;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.net.Threads;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.io.Serializable;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/** A token itself, with what it says about itself. It travels between agent and controller, and is never logged. */
@Restricted(NoExternalUse.class)
public record Token(String secret, TokenOwner owner, TokenRecord metadata) implements Serializable {
    /** Empty for any text but a role's or account's token. Only the server can tell whether it is genuine. */
    public static Optional<Token> parse(String text) {
        String secret = text.strip();
        String[] parts = secret.split("\\.", -1);
        try {
            JsonNode claims = Json.parse(Base64.getUrlDecoder().decode(parts.length == 3 ? parts[1] : ""));
            return TokenOwner.ofSubject(Json.text(claims, "/sub"))
                    .map(owner -> new Token(secret, owner, TokenRecord.of(claims, "jti", "iat", "exp")));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    public String id() {
        return metadata.id();
    }

    /**
     * Prints or stores this new token. If that fails, nobody has it, and it is revoked even after an abort.
     *
     * @throws RuntimeException the delivery's own failure, which also tells of a revocation that failed
     */
    public void deliver(Runnable delivery, Runnable revocation) {
        try {
            delivery.run();
        } catch (RuntimeException undelivered) {
            try {
                Threads.runDespiteInterrupt(revocation);
            } catch (Failure e) {
                throw new Failure(Explanation.of(undelivered)
                                .withDetails(List.of("The new token " + id() + " of " + owner
                                        + " was not revoked, and " + metadata.expiry() + ": "
                                        + e.explanation().cause())))
                        .causedBy(undelivered);
            }
            throw undelivered;
        }
    }

    /** Revokes this token, with a deadline of its own. */
    public void revoke(ArgoCdConnection connection, RunContext context) {
        TokenClient.reconnect(connection, owner, context.within(TokenClient.REVOCATION))
                .revoke(metadata::equals);
    }

    @Override
    public String toString() {
        return "the token " + id();
    }
}
