package io.jenkins.plugins.gitopsapply.argocd.token;

import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdLogin;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import java.io.Serializable;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;

/**
 * Keeps a stored token fresh, in two halves between which the caller stores it. The token is the only state.
 *
 * @param name begins the ids of a new {@link Series}
 * @param stored what the store holds now, which need not be a token
 */
public record TokenRenewal(
        ArgoCdConnection connection, TokenOwner holder, TokenLifetime lifetime, String name, String stored)
        implements Serializable {
    /** The token that the store should hold: the one that it has, or a new one. */
    public Token choose(RunContext context) {
        Optional<Token> old = Token.parse(stored);
        old.ifPresent(token -> context.secrets().add(token.secret()));
        TokenClient tokens = TokenClient.connect(connection, holder, context);
        if (old.isPresent()) {
            Token token = old.get();
            Optional<String> fault = fault(token, tokens);
            if (fault.isEmpty()) {
                context.log()
                        .event("Keeping " + token + " of " + holder + ". It "
                                + token.facts().expiry() + ".");
                return token;
            }
            context.log().event("Replacing " + token + ": " + fault.get() + ".");
        }
        return tokens.issue(old.flatMap(Series::of).orElseGet(() -> Series.start(name)), lifetime.expiresIn());
    }

    private Optional<String> fault(Token token, TokenClient tokens) {
        if (!token.holder().equals(holder)) {
            return Optional.of("it belongs to " + token.holder());
        }
        return lifetime.due(token.facts(), Instant.now())
                .or(() -> tokens.list().contains(token.facts()) && tokens.accepts(token)
                        ? Optional.empty()
                        : Optional.of("Argo CD no longer has it"));
    }

    /** Whether the store has to be written. */
    public boolean replacedBy(Token chosen) {
        return !chosen.secret().equals(stored.strip());
    }

    /** What a run returns: the token's id and times, and whether it is new. */
    public Map<String, Object> describe(Token chosen) {
        Map<String, Object> description = chosen.facts().describe();
        description.put("renewed", replacedBy(chosen));
        return description;
    }

    /** Revokes a new token that could not be stored. */
    public void withdraw(Token chosen, RunContext context) {
        chosen.withdraw(connection, context);
    }

    /** Once the chosen token is stored, revokes the one before it, and any that an interrupted renewal left. */
    public void retireOthers(Token chosen, RunContext context) {
        // A token that renews itself cannot go on once it is revoked.
        boolean own = connection.login().secret().equals(stored.strip());
        ArgoCdConnection caller = own ? connection.as(new ArgoCdLogin.TokenLogin(chosen.secret())) : connection;
        Token.parse(stored)
                .filter(old -> replacedBy(chosen))
                .ifPresent(old ->
                        TokenClient.reconnect(caller, old.holder(), context).revoke(old.facts()::equals));
        Series.of(chosen)
                .ifPresent(series -> TokenClient.reconnect(caller, holder, context)
                        .revoke(token -> series.has(token)
                                && !token.id().equals(chosen.id())
                                && token.issuedAt() <= chosen.facts().issuedAt()));
    }

    @Override
    public String toString() {
        return "Renewal[" + holder + "]";
    }
}
