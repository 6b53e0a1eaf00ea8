package io.jenkins.plugins.gitopsapply.argocd.token;

import io.jenkins.plugins.gitopsapply.Json;
import io.jenkins.plugins.gitopsapply.plan.Digest;
import java.io.Serializable;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.kohsuke.accmod.Restricted;
import org.kohsuke.accmod.restrictions.NoExternalUse;

/**
 * The tokens that are issued for one purpose. Their ids begin alike, so one whose answer was lost can still be found
 * and revoked. No id is used twice: Argo CD would accept the revoked token that had it again.
 */
@Restricted(NoExternalUse.class)
public record Series(String prefix) implements Serializable {
    private static final int LONGEST_NAME = 60;
    private static final Pattern ID = Pattern.compile("(.+-[0-9a-f]{12}-)[0-9a-f]{12}");

    /** @param name tells people, in Argo CD's list of tokens, what they are for */
    public static Series start(String name) {
        return new Series(plain(name) + "-" + random() + "-");
    }

    /** A new series that also has a token which something else issued, so that a later run can still revoke that one. */
    static Series after(TokenRecord predecessor, String name) {
        return new Series(plain(name) + mark(predecessor) + random() + "-");
    }

    /** Empty for a token that something else issued. */
    static Optional<Series> of(Token token) {
        Matcher id = ID.matcher(token.id());
        return id.matches() ? Optional.of(new Series(id.group(1))) : Optional.empty();
    }

    String newId() {
        return prefix + random();
    }

    public boolean has(TokenRecord token) {
        return token.id().startsWith(prefix) || prefix.contains(mark(token));
    }

    private static String plain(String name) {
        String plain = name.replaceAll("[^A-Za-z0-9]+", "-");
        return plain.substring(0, Math.min(LONGEST_NAME, plain.length()));
    }

    private static String mark(TokenRecord predecessor) {
        return "-after-" + Digest.fingerprint(Json.array().add(predecessor.id()).add(predecessor.issuedAt())) + "-";
    }

    private static String random() {
        String uuid = UUID.randomUUID().toString();
        return uuid.substring(uuid.lastIndexOf('-') + 1);
    }
}
