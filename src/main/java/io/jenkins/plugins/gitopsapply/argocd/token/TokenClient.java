package io.jenkins.plugins.gitopsapply.argocd.token;

import static io.jenkins.plugins.gitopsapply.ArgumentNames.argument;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.gitopsapply.Failure;
import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiError;
import io.jenkins.plugins.gitopsapply.argocd.client.ApiRoute;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdClient;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdConnection;
import io.jenkins.plugins.gitopsapply.argocd.client.ArgoCdLogin;
import io.jenkins.plugins.gitopsapply.net.Threads;
import io.jenkins.plugins.gitopsapply.net.TransientFailure;
import io.jenkins.plugins.gitopsapply.run.RunContext;
import io.jenkins.plugins.gitopsapply.run.RunDriver;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The tokens of one role or account.
 *
 * <p>Argo CD accepts a revoked role token for as long as the role has another that was issued in the same second. So a
 * role is given at most one token a second, and keeps each until that second is over.
 */
@Restricted(NoExternalUse.class)
public final class TokenClient {
    /** How long a token that is no longer wanted may take to revoke, whatever is left of the step's own timeout. */
    public static final Duration REVOCATION = Duration.ofMinutes(1);

    /** Within a JVM, writers of one project or account hold a lock. Between JVMs, a lost race is retried. */
    private static final List<Lock> LOCKS =
            Stream.<Lock>generate(() -> new ReentrantLock(true)).limit(64).toList();

    private final ArgoCdConnection connection;
    private final TokenOwner owner;
    private final RunContext context;
    private final ArgoCdClient client;

    private TokenClient(ArgoCdConnection connection, TokenOwner owner, RunContext context) {
        this.connection = connection;
        this.owner = owner;
        this.context = context;
        this.client = new ArgoCdClient(connection, context);
    }

    /** Checks the server and the credential. */
    public static TokenClient connect(ArgoCdConnection connection, TokenOwner owner, RunContext context) {
        connection.secrets().forEach(context.secrets()::add);
        var tokens = new TokenClient(connection, owner, context);
        if (tokens.client.core()) {
            throw Failure.invalid(
                    "Tokens are issued by Argo CD's API server, which core mode does not use.",
                    "Connect to the API server instead of using " + argument("core") + ". If it is not exposed, use "
                            + argument("portForward") + ".");
        }
        tokens.client.readServerInfo();
        return tokens;
    }

    /**
     * For revoking what this server has issued. Its address is known to be right, so an outage is waited out until the
     * deadline, where {@link #connect} would soon fail.
     */
    public static TokenClient reconnect(ArgoCdConnection connection, TokenOwner owner, RunContext context) {
        return connect(connection.awaiting(), owner, context);
    }

    /** Fails if there is no such role or account. */
    public List<TokenRecord> list() {
        return owner.tokens(new TokenOwnerLookup(client, owner).read());
    }

    /**
     * A new token, which the server has been seen to accept.
     *
     * @param lifetime null for one that never expires
     */
    public Token issue(Series series, @Nullable Duration lifetime) {
        context.log().doing("a token of " + owner + " is being issued");
        var tried = new HashSet<String>();
        try {
            Supplier<Optional<Token>> attempt =
                    () -> context.retry().call(() -> withLock(() -> tryToIssue(series, lifetime, tried)));
            Optional<Token> issued = attempt.get();
            while (issued.isEmpty()) {
                context.deadline()
                        .sleep(untilNextSecond()
                                .plusMillis(ThreadLocalRandom.current().nextLong(200)));
                context.deadline()
                        .check("others keep issuing tokens of " + owner + ", which can get only one each second");
                issued = attempt.get();
            }
            Token token = issued.get();
            context.retry().run(() -> checkAccepted(token));
            context.log()
                    .event("Issued " + token + " of " + owner + ". It "
                            + token.metadata().expiry() + ".");
            return token;
        } catch (Failure e) {
            revokeUnused(tried);
            throw e;
        }
    }

    /** Empty where the role already has a token of this second. */
    private Optional<Token> tryToIssue(Series series, @Nullable Duration lifetime, Set<String> tried) {
        List<TokenRecord> before = read();
        before.stream().filter(token -> tried.contains(token.id())).forEach(this::delete);
        if (hasOtherIssuedAt(before, "", Instant.now().getEpochSecond())) {
            return Optional.empty();
        }
        String id = series.newId();
        tried.add(id);
        ObjectNode request = Json.object().put("id", id).put("expiresIn", lifetime == null ? 0 : lifetime.toSeconds());
        String secret = Json.text(client.send("issue a token of " + owner, "POST", owner.issuing(), request), "/token");
        context.secrets().add(secret);
        Token token = Token.parse(secret)
                .orElseThrow(() -> new Failure(
                        "Argo CD's answer has no token of " + owner + ".",
                        "Check whether a gateway is in front of Argo CD."));
        List<TokenRecord> after = read();
        if (after.stream().noneMatch(listed -> listed.id().equals(id))) {
            throw new TransientFailure("Another writer overwrote the new token of " + owner + ".", "Run again.");
        }
        if (hasOtherIssuedAt(after, id, token.metadata().issuedAt())) {
            delete(token.metadata());
            return Optional.empty();
        }
        return Optional.of(token);
    }

    private boolean hasOtherIssuedAt(List<TokenRecord> tokens, String id, long second) {
        return owner.project() != null
                && tokens.stream()
                        .anyMatch(other ->
                                other.issuedAt() == second && !other.id().equals(id));
    }

    /** The server checks tokens against a cache, which may lag. */
    private void checkAccepted(Token token) {
        if (!accepts(token)) {
            throw new TransientFailure(
                    "Argo CD does not accept the new token of " + owner + ".",
                    "Check that the account is enabled, and that " + argument("expiresIn") + " is long enough.");
        }
    }

    boolean accepts(Token token) {
        try {
            return new ArgoCdClient(connection.as(new ArgoCdLogin.TokenLogin(token.secret())), context)
                    .get("check a token", ApiRoute.to("session", "userinfo"))
                    .path("loggedIn")
                    .asBoolean();
        } catch (ApiError e) {
            if (e.unauthenticated()) {
                return false;
            }
            throw e;
        }
    }

    /** Nobody has seen these tokens, so one that cannot be removed in a moment does no harm. */
    private void revokeUnused(Set<String> ids) {
        if (ids.isEmpty()) {
            return;
        }
        try {
            var briefly = new TokenClient(connection, owner, context.within(RunDriver.CLEANUP_TIME));
            Threads.runDespiteInterrupt(() -> briefly.read().stream()
                    .filter(token -> ids.contains(token.id()))
                    .forEach(briefly::delete));
        } catch (Failure e) {
            context.log()
                    .print("An unused token of " + owner + " may be left: "
                            + e.explanation().cause());
        }
    }

    /** For ids that a user has given, and so fails if there is no such role or account. Gives those that it revoked. */
    public List<String> revokeIds(Collection<String> ids) {
        new TokenOwnerLookup(client, owner).checkIds(ids);
        return revoke(token -> ids.contains(token.id()));
    }

    /** Revokes the tokens that match, and gives their ids. A project or account that is gone has none. */
    public List<String> revoke(Predicate<TokenRecord> which) {
        context.log().doing("a token of " + owner + " is being revoked");
        var revoked = new LinkedHashSet<TokenRecord>();
        Supplier<List<TokenRecord>> matching =
                () -> context.retry().call(this::read).stream().filter(which).toList();
        // Argo CD answers 200 even where it has revoked nothing, so only a read tells.
        for (List<TokenRecord> left = matching.get(); !left.isEmpty(); left = matching.get()) {
            if (left.stream().anyMatch(revoked::contains)
                    || hasOtherIssuedAt(left, "", Instant.now().getEpochSecond())) {
                context.deadline().sleep(untilNextSecond());
            }
            context.deadline().check("the token " + left.get(0).id() + " of " + owner + " is not revoked");
            for (TokenRecord token : left) {
                context.retry().call(() -> withLock(() -> delete(token)));
                revoked.add(token);
            }
        }
        for (TokenRecord token : revoked) {
            // Another run of this plugin that took the same second is about to delete its token.
            context.retry().briefly(() -> confirmRevoked(token));
            context.log().event("Revoked the token " + token.id() + " of " + owner + ".");
        }
        return revoked.stream().map(TokenRecord::id).toList();
    }

    private TokenRecord confirmRevoked(TokenRecord token) {
        if (owner.project() == null || token.expired(Instant.now())) {
            return token;
        }
        for (TokenRecord other : context.retry().call(this::read)) {
            if (other.issuedAt() == token.issuedAt()) {
                throw new TransientFailure(
                        "Argo CD still accepts the token " + token.id() + " of " + owner
                                + ", which is deleted: the role has another that was issued in the same second.",
                        "Revoke the token " + other.id() + " too.");
            }
        }
        return token;
    }

    private List<TokenRecord> read() {
        return owner.tokens(client.findOnce("read the tokens of " + owner, owner.object()));
    }

    /** Says whether it was still there. */
    private boolean delete(TokenRecord token) {
        try {
            client.delete("revoke the token " + token.id() + " of " + owner, owner.revoking(token.id()));
            return true;
        } catch (ApiError e) {
            if (e.notFound()) {
                return false;
            }
            throw e;
        }
    }

    private <T> T withLock(Supplier<T> work) {
        Lock lock = LOCKS.get(Math.floorMod(Objects.hash(connection.endpoint().url(), owner.project()), LOCKS.size()));
        return context.deadline().withLock(lock, "another build is still writing the tokens of " + owner, work);
    }

    private static Duration untilNextSecond() {
        Instant now = Instant.now();
        return Duration.between(now, now.truncatedTo(ChronoUnit.SECONDS).plusSeconds(1));
    }
}
