package io.jenkins.plugins.gitopsapply.argocd.token;

import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdLogin;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.io.Serializable;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * Renews a stored token, in two steps between which the caller stores it. The token is the only state.
 *
 * @param name begins the ids of a new {@link Series}
 * @param stored what the store holds now, which need not be a token
 */
@Restricted(NoExternalUse.class)
public record TokenRenewal(
        ArgoCdConnection connection, TokenOwner owner, TokenLifetime lifetime, String name, String stored)
        implements Serializable {
    /** The token that the store should hold: the one that it has, or a new one. */
    public Token choose(RunContext context) {
        Optional<Token> old = Token.parse(stored);
        old.ifPresent(token -> context.secrets().add(token.secret()));
        TokenClient tokens = TokenClient.connect(connection, owner, context);
        if (old.isPresent()) {
            Token token = old.get();
            Optional<String> problem = problem(token, tokens);
            if (problem.isEmpty()) {
                context.log()
                        .event("Keeping " + token + " of " + owner + ". It "
                                + token.metadata().expiry() + ".");
                return token;
            }
            context.log().event("Replacing " + token + ": " + problem.get() + ".");
        }
        Series series = old.flatMap(Series::of)
                .or(() -> old.filter(this::overlaps).map(token -> Series.after(token.metadata(), name)))
                .orElseGet(() -> Series.start(name));
        return tokens.issue(series, lifetime.expiresIn());
    }

    /** A later run would not find a token of another role or account, so that one is revoked at once. */
    private boolean overlaps(Token old) {
        return lifetime.overlap() != null && old.owner().equals(owner);
    }

    private Optional<String> problem(Token token, TokenClient tokens) {
        if (!token.owner().equals(owner)) {
            return Optional.of("it belongs to " + token.owner());
        }
        return lifetime.due(token.metadata(), Instant.now())
                .or(() -> tokens.list().contains(token.metadata()) && tokens.accepts(token)
                        ? Optional.empty()
                        : Optional.of("Argo CD no longer has it"));
    }

    /** Whether the store has to be written. */
    public boolean replacedBy(Token chosen) {
        return !chosen.secret().equals(stored.strip());
    }

    /** What a run returns: the token's id and times, and whether it is new. */
    public Map<String, Object> describe(Token chosen) {
        Map<String, Object> description = chosen.metadata().describe();
        description.put("renewed", replacedBy(chosen));
        return description;
    }

    /** Revokes a new token that could not be stored. */
    public void revoke(Token chosen, RunContext context) {
        chosen.revoke(connection, context);
    }

    /** Once the chosen token is stored, revokes those before it whose overlap is over, and any that an interrupted renewal left. */
    public void revokeOlder(Token chosen, RunContext context) {
        // A token that renews itself cannot go on once it is revoked.
        boolean own = connection.login().secret().equals(stored.strip());
        ArgoCdConnection caller = own ? connection.as(new ArgoCdLogin.TokenLogin(chosen.secret())) : connection;
        Optional<Token> replaced = Token.parse(stored).filter(old -> replacedBy(chosen));
        replaced.filter(old -> !overlaps(old))
                .ifPresent(old ->
                        TokenClient.reconnect(caller, old.owner(), context).revoke(old.metadata()::equals));
        Series.of(chosen).ifPresent(series -> {
            TokenClient tokens = TokenClient.reconnect(caller, owner, context);
            Predicate<TokenRecord> older = token -> series.has(token)
                    && !token.id().equals(chosen.id())
                    && token.issuedAt() <= chosen.metadata().issuedAt();
            // What was issued after the replaced token was never stored, so nobody uses it.
            long lastStored = replaced.orElse(chosen).metadata().issuedAt();
            Map<TokenRecord, Instant> kept = lifetime.overlap() == null
                    ? Map.of()
                    : lifetime.overlapping(
                            tokens.list().stream()
                                    .filter(older)
                                    .filter(token -> token.issuedAt() <= lastStored)
                                    .toList(),
                            chosen.metadata(),
                            Instant.now());
            tokens.revoke(older.and(token -> !kept.containsKey(token)));
            kept.forEach((token, end) -> context.log()
                    .event("Leaving the replaced token " + token.id() + " valid. It " + token.expiry()
                            + ", and the first run after " + end + " revokes it."));
        });
    }

    @Override
    public String toString() {
        return "TokenRenewal[" + owner + "]";
    }
}
